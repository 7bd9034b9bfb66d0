package io.topn.tck.bench;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The queries of queries.sql on each engine, and TopN against itself with an optimization switched off. */
record ReadSuite(Bench.Options options, Report report) {
    private static final String PLAIN = "topn_opt_limit_threshold = 0";
    private static final String EAGER = "enable_two_phase_read_opt = false";

    private record Switch(String name, String sql, String off) {}

    private static final List<Switch> SWITCHES = List.of(
            new Switch(
                    "cutoff",
                    "SELECT watch_id, url FROM hits ORDER BY duration_ms DESC LIMIT 10",
                    "topn_filter_ratio = 0"),
            new Switch(
                    "read-in-order",
                    "SELECT * FROM events WHERE asset_id = 'asset-3' ORDER BY event_time DESC LIMIT 50",
                    "optimize_read_in_order = false"),
            new Switch("late-fetch", "SELECT * FROM hits ORDER BY duration_ms DESC LIMIT 10", EAGER),
            new Switch(
                    "late-fetch-no-cutoff",
                    "SELECT * FROM hits ORDER BY duration_ms DESC LIMIT 10 SETTINGS topn_filter_ratio = 0",
                    EAGER),
            new Switch("narrow-columns", "SELECT flag1, flag2 FROM hits ORDER BY bytes_out % 1000003 LIMIT 10", PLAIN),
            new Switch(
                    "selective-filter",
                    "SELECT * FROM hits WHERE metric20 = 4321 AND flag9 = 1 ORDER BY duration_ms LIMIT 10",
                    PLAIN),
            new Switch(
                    "rare-in-order",
                    "SELECT * FROM events WHERE amount = 7 AND user_id < 9999 ORDER BY asset_id, event_time LIMIT 10",
                    PLAIN),
            new Switch("limit-10000", "SELECT user_id, kind FROM events ORDER BY amount LIMIT 10000", PLAIN),
            new Switch("limit-300000", "SELECT user_id, kind FROM events ORDER BY amount LIMIT 300000", PLAIN),
            new Switch("limit-2400000", "SELECT user_id, kind FROM events ORDER BY amount LIMIT 2400000", PLAIN),
            new Switch("limit-5000000", "SELECT user_id, kind FROM events ORDER BY amount LIMIT 5000000", PLAIN));

    void run() throws IOException, SQLException {
        List<Query> queries = Query.all().stream()
                .filter(query -> options.includes(query.group(), query.name()))
                .toList();
        List<Switch> switches = SWITCHES.stream()
                .filter(each -> options.includes("switch", each.name())
                        && options.engines().contains(Engine.TOPN))
                .toList();
        if (queries.isEmpty() && switches.isEmpty()) {
            return;
        }
        Databases databases = new Databases(options);
        Map<Engine, Connection> connections = new LinkedHashMap<>();
        for (Engine engine : options.engines()) {
            connections.put(engine, databases.open(engine));
            System.out.println(databases.describeLoad(engine));
        }
        for (Query query : queries) {
            Map<Engine, Connection> racing = new LinkedHashMap<>(connections);
            if (!query.group().equals("page")) {
                racing.remove(Engine.SQLITE);
            }
            report.add(query.group(), query.name(), Race.run(query, racing, options));
        }
        for (Switch each : switches) {
            race(each, Objects.requireNonNull(connections.get(Engine.TOPN)));
        }
        for (Connection connection : connections.values()) {
            connection.close();
        }
    }

    private void race(Switch each, Connection topn) throws SQLException {
        try (Race race = new Race(random -> List.of())) {
            race.enter("on", Engine.TOPN, topn, each.sql());
            race.enter(
                    "off",
                    Engine.TOPN,
                    topn,
                    each.sql() + (each.sql().contains("SETTINGS") ? ", " : " SETTINGS ") + each.off());
            report.add("switch", each.name(), race.run(options.budgetNanos()));
        }
    }
}
