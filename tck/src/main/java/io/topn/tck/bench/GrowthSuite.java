package io.topn.tck.bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** TopN on a tenth of the rows and on all of them: each query's time, and the heap in use once all have run. */
record GrowthSuite(Bench.Options options, Report report) {
    void run() throws IOException, SQLException {
        List<Query> queries = Query.all().stream()
                .filter(query -> options.includes("growth", "growth-" + query.name()))
                .toList();
        if (queries.isEmpty()) {
            return;
        }
        Map<Query, Map<String, Double>> times = new LinkedHashMap<>();
        for (Bench.Options sized : List.of(options.withRows(options.rows() / 10), options)) {
            try (Connection connection = new Databases(sized).open(Engine.TOPN)) {
                for (Query query : queries) {
                    try (Race race = new Race(random -> query.draw(random, sized.rows()))) {
                        race.enter(sized.rows() + "-rows", Engine.TOPN, connection, query.sql());
                        times.computeIfAbsent(query, first -> new LinkedHashMap<>())
                                .putAll(race.run(options.budgetNanos()));
                    }
                }
                MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
                memory.gc();
                System.out.printf(
                        Locale.ROOT,
                        "growth heap with %d rows: %.1f MB%n",
                        sized.rows(),
                        memory.getHeapMemoryUsage().getUsed() / 1e6);
            }
        }
        times.forEach((query, each) -> report.add("growth-" + query.group(), query.name(), each));
    }
}
