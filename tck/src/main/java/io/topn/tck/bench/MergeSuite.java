package io.topn.tck.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** A top 10 over a Merge of 100 daily tables, against one table with the same rows. The target is at most twice the time. */
record MergeSuite(Bench.Options options, Report report) {
    private static final int DAYS = 100;
    private static final String COLUMNS =
            "(at TIMESTAMP NOT NULL, id BIGINT NOT NULL, duration_ms BIGINT NOT NULL, status INTEGER NOT NULL, url TEXT NOT NULL)";

    private static final Map<String, String> PAGES = new TreeMap<>(Map.of(
            "merge-newest", "ORDER BY at DESC LIMIT 10",
            "merge-cursor", "WHERE at < TIMESTAMP '2026-02-20 12:00' ORDER BY at DESC LIMIT 10",
            "merge-slowest", "ORDER BY duration_ms DESC LIMIT 10",
            "merge-filtered", "WHERE status = 7 ORDER BY duration_ms DESC LIMIT 10"));

    void run() throws SQLException {
        List<String> names = PAGES.keySet().stream()
                .filter(name ->
                        options.includes("merge", name) && options.engines().contains(Engine.TOPN))
                .toList();
        if (names.isEmpty()) {
            return;
        }
        try (Connection connection = DriverManager.getConnection("jdbc:topn:mem:")) {
            load(connection);
            for (String name : names) {
                try (Race race = new Race(random -> List.of())) {
                    race.enter("one-table", Engine.TOPN, connection, "SELECT * FROM whole " + PAGES.get(name));
                    race.enter("merge", Engine.TOPN, connection, "SELECT * FROM days " + PAGES.get(name));
                    report.add("merge", name, race.run(options.budgetNanos()));
                }
            }
        }
    }

    private void load(Connection connection) throws SQLException {
        long perDay = options.rows() / DAYS;
        for (int day = 0; day < DAYS; day++) {
            // Powers modulo a prime scatter the values, and leave hardly any two durations equal.
            Engine.execute(
                    connection,
                    "CREATE TABLE day_" + (1000 + day) + " " + COLUMNS + " ORDER BY (at)",
                    "INSERT INTO day_" + (1000 + day)
                            + " SELECT TIMESTAMP '2026-01-01' + n * INTERVAL '1 microsecond' * "
                            + TimeUnit.DAYS.toMicros(1) / perDay
                            + ", n, h, h % 50, '/page/' || h % 100000 FROM (SELECT n, (n + "
                            + (100_000 + options.seed() % 100_000)
                            + ") * n % 2147483579 * n % 2147483579 AS h FROM generate_series(" + day * perDay
                            + "::bigint, " + ((day + 1) * perDay - 1) + ") n) s",
                    "OPTIMIZE TABLE day_" + (1000 + day));
        }
        Engine.execute(
                connection,
                "CREATE TABLE days " + COLUMNS + " ENGINE = Merge(currentDatabase(), '^day_')",
                "CREATE TABLE whole " + COLUMNS + " ORDER BY (at)",
                "INSERT INTO whole SELECT * FROM days",
                "OPTIMIZE TABLE whole");
    }
}
