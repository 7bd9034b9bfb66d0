package io.topn.tck.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Eight connections page at once. The time given is the elapsed time over the pages that they read together. */
record CrowdSuite(Bench.Options options, Report report) {
    private static final int CONNECTIONS = 8;
    private static final int ROUNDS = 3;

    void run() throws Exception {
        for (String name : List.of("first-page", "cursor-page")) {
            if (options.includes("crowd", "crowd-" + name)) {
                Samples samples = new Samples();
                for (int round = 0; round <= ROUNDS; round++) {
                    for (Engine engine : options.enginesBut(Engine.DUCKDB)) {
                        double millis = millisPerPage(engine, Query.named(name));
                        if (round > 0) {
                            samples.add(engine.toString(), millis);
                        }
                    }
                }
                report.add("crowd", name, samples.medians());
            }
        }
    }

    private double millisPerPage(Engine engine, Query query) throws Exception {
        List<Connection> connections = new ArrayList<>();
        for (int i = 0; i < CONNECTIONS; i++) {
            connections.add(new Databases(options).open(engine));
        }
        long start = System.nanoTime();
        List<Callable<Long>> readers = connections.stream()
                .<Callable<Long>>map(connection -> () -> {
                    SplittableRandom random = new SplittableRandom(connections.indexOf(connection));
                    long pages = 0;
                    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
                        for (; System.nanoTime() - start < options.budgetNanos(); pages++) {
                            Engine.bind(statement, engine.bindable(query.draw(random, options.rows())));
                            Race.fetch(statement);
                        }
                    }
                    return pages;
                })
                .toList();
        ExecutorService pool = Executors.newFixedThreadPool(CONNECTIONS);
        long pages = 0;
        for (Future<Long> read : pool.invokeAll(readers)) {
            pages += read.get();
        }
        double millis = (System.nanoTime() - start) / 1e6 / (double) pages;
        pool.shutdown();
        for (Connection connection : connections) {
            connection.close();
        }
        return millis;
    }
}
