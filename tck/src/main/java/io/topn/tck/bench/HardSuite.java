package io.topn.tck.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tables that are less kind than the suite's: real flights, keys in adverse order, and one that upkeep alone has shaped. */
record HardSuite(Bench.Options options, Report report) {
    private static final int COMMIT_ROWS = 1000;
    private static final int UPDATE_ROWS = 100;

    /** Powers modulo a prime scatter the values. The rows arrive in the order of id, and of rising too. */
    private static final String ROWS = "SELECT n, n * 3 + h % 3, 7, h, h % 1000, '/page/' || h % 100000"
            + " FROM (SELECT n, (n + 100003) * n % 2147483579 * n % 2147483579 AS h FROM generate_series(";

    private static final String COLUMNS =
            " (id BIGINT NOT NULL, rising BIGINT, same INTEGER, score BIGINT, owner INTEGER, url VARCHAR)";

    private interface Loader {
        void load(Engine engine, Connection connection) throws SQLException;
    }

    void run() throws IOException, SQLException {
        if (!options.flights().isEmpty()) {
            race("flights", this::loadFlights);
        }
        race("adverse", this::loadAtOnce);
        race("churned", this::loadInSmallCommits);
    }

    private void race(String group, Loader loader) throws IOException, SQLException {
        List<Query> queries = Query.read("hard-queries.sql").stream()
                .filter(query -> query.group().equals(group) && options.includes(group, query.name()))
                .toList();
        if (queries.isEmpty()) {
            return;
        }
        try (Scratch scratch = new Scratch(options.dir().resolve(group))) {
            Map<Engine, Connection> connections = new LinkedHashMap<>();
            for (Engine engine : options.enginesBut(Engine.SQLITE)) {
                Connection connection = engine.connect(scratch.path(engine));
                connections.put(engine, connection);
                loader.load(engine, connection);
            }
            for (Query query : queries) {
                report.add(group, query.name(), Race.run(query, connections, options));
            }
            for (Connection connection : connections.values()) {
                connection.close();
            }
        }
    }

    private void loadFlights(Engine engine, Connection connection) throws SQLException {
        Engine.execute(
                connection,
                "CREATE TABLE flights (date TIMESTAMP, delay INTEGER, distance INTEGER, origin VARCHAR, destination VARCHAR)",
                "COPY flights FROM " + Engine.quoted(Path.of(options.flights())) + " (FORMAT csv, HEADER true)",
                "CHECKPOINT");
    }

    private void loadAtOnce(Engine engine, Connection connection) throws SQLException {
        Engine.execute(connection, "CREATE TABLE t" + COLUMNS, insert(0, options.rows()), "CHECKPOINT");
    }

    /** A fifth of the rows, of which every tenth is then updated. */
    private void loadInSmallCommits(Engine engine, Connection connection) throws SQLException {
        int rows = options.rows() / 5;
        Engine.execute(connection, "CREATE TABLE t" + COLUMNS.replace("NOT NULL", "PRIMARY KEY"));
        for (int first = 0; first < rows; first += COMMIT_ROWS) {
            Engine.execute(connection, insert(first, first + COMMIT_ROWS));
        }
        for (int first = 0; first < rows; first += 10 * UPDATE_ROWS) {
            Engine.execute(
                    connection,
                    "UPDATE t SET score = 2147483579 - score WHERE id % 10 = 3 AND id BETWEEN " + first + " AND "
                            + (first + 10 * UPDATE_ROWS - 1));
        }
    }

    private static String insert(int from, int to) {
        return "INSERT INTO t " + ROWS + from + "::bigint, " + (to - 1) + ") AS g (n)) AS s";
    }
}
