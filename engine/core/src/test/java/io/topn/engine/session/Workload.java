package io.topn.engine.session;

import java.util.ArrayList;
import java.util.List;

/** Transactions that between them make every kind of change and every kind of upkeep. */
final class Workload {
    static final String OPTIONS = "segment_rows=16;granule_rows=4;buffer_rows=4;enable_background_upkeep=false";

    static final List<List<String>> STEPS = List.of(
            List.of(
                    "CREATE TABLE a (id INT PRIMARY KEY, v TEXT)",
                    "CREATE TABLE w (k INT, v INT) UNIQUE KEY(k)",
                    "INSERT INTO a VALUES (1, 'one')"),
            List.of(
                    "CREATE TABLE r (k INT, v INT) UNIQUE KEY(k) PROPERTIES ('enable_unique_key_merge_on_write' = 'false')"),
            List.of("INSERT INTO a VALUES (2, 'two'), (3, NULL)", "INSERT INTO r VALUES (1, 1), (2, 1)"),
            List.of(
                    "INSERT INTO a SELECT i, 'bulk' || i FROM generate_series(10, 40) g(i)",
                    "DELETE FROM a WHERE id = 12"),
            List.of("UPDATE a SET v = 'changed' WHERE id IN (2, 11)", "INSERT INTO w VALUES (1, 1), (2, 1), (3, 1)"),
            List.of("INSERT INTO r VALUES (2, 2), (3, 2)", "INSERT INTO w VALUES (2, 2)"),
            List.of("CHECKPOINT"),
            List.of(
                    "INSERT INTO r VALUES (3, 3)",
                    "DELETE FROM r WHERE k = 2",
                    "DELETE FROM a WHERE id BETWEEN 13 AND 22"),
            List.of(
                    "ALTER TABLE a ADD n INT DEFAULT 5",
                    "CREATE INDEX by_v ON a (v)",
                    "INSERT INTO a VALUES (50, 'late', 6)"),
            List.of("OPTIMIZE TABLE a"),
            List.of("TRUNCATE w", "INSERT INTO w VALUES (9, 9)"),
            List.of("INSERT INTO r VALUES (1, 4)", "UPDATE a SET n = n + 1 WHERE id < 11"),
            List.of("DROP TABLE w", "ALTER TABLE r RENAME TO s"),
            List.of("INSERT INTO a VALUES (60, 'last', 0)"));

    private Workload() {}

    static void run(Client client, List<String> step) {
        client.run("BEGIN");
        try {
            client.run(step.toArray(String[]::new)).run("COMMIT");
        } finally {
            client.session.rollback();
        }
    }

    static List<String> dump(Client client) {
        List<String> lines = new ArrayList<>();
        for (String table : client.rows("SHOW TABLES")) {
            lines.add(table);
            lines.addAll(client.rows("SELECT * FROM " + table + " ORDER BY 1"));
        }
        return lines;
    }

    /** The contents after none of the steps, after the first, and so on, in a database that never writes a segment. */
    static List<List<String>> states(List<List<String>> steps) {
        try (Client plain = Client.open("mem:")) {
            List<List<String>> states = new ArrayList<>(List.of(dump(plain)));
            for (List<String> step : steps) {
                if (!step.get(0).matches("CHECKPOINT|OPTIMIZE.*")) {
                    run(plain, step);
                }
                states.add(dump(plain));
            }
            return states;
        }
    }
}
