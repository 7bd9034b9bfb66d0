package io.topn.tck.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An engine under test. Each gets its best layout: rows in key order, or a clustered key. */
enum Engine {
    TOPN {
        @Override
        void load(Connection connection, Data.Table table, Path csv) throws SQLException {
            execute(
                    connection,
                    create(table) + ") ORDER BY (" + table.key() + ")",
                    "COPY " + table.name() + " FROM " + quoted(csv) + " (FORMAT csv, HEADER false)",
                    "OPTIMIZE TABLE " + table.name(),
                    "CHECKPOINT");
        }
    },
    DUCKDB("SET autoinstall_known_extensions = false") {
        @Override
        void load(Connection connection, Data.Table table, Path csv) throws SQLException {
            execute(
                    connection,
                    create(table) + ")",
                    "CREATE TEMP TABLE raw (" + table.columns() + ")",
                    "COPY raw FROM " + quoted(csv) + " (FORMAT csv, HEADER false, ALLOW_QUOTED_NULLS false)",
                    "INSERT INTO " + table.name() + " SELECT * FROM raw ORDER BY " + table.key(),
                    "DROP TABLE raw",
                    "CHECKPOINT");
        }
    },
    SQLITE("PRAGMA mmap_size = 8000000000", "PRAGMA cache_size = -1000000") {
        @Override
        void load(Connection connection, Data.Table table, Path csv) throws IOException, SQLException {
            execute(connection, "CREATE TEMP TABLE raw (" + table.columns() + ")");
            try (Stream<String> lines = Files.lines(csv)) {
                insertAll(
                        connection,
                        "raw",
                        table.columns().split(",", -1).length,
                        lines.map(line -> List.<Object>of((Object[]) line.split(",", -1)))
                                .iterator(),
                        20_000);
            }
            execute(
                    connection,
                    create(table) + ", PRIMARY KEY (" + table.key() + ")) WITHOUT ROWID",
                    "INSERT INTO " + table.name() + " SELECT * FROM raw ORDER BY " + table.key(),
                    "DROP TABLE raw",
                    "ANALYZE");
        }
    };

    private final String setup;

    Engine(String... setup) {
        this.setup = String.join(";", setup);
    }

    abstract void load(Connection connection, Data.Table table, Path csv) throws IOException, SQLException;

    String url(Path database) {
        return "jdbc:" + this + ":" + database;
    }

    Connection connect(Path database) throws SQLException {
        Connection connection = DriverManager.getConnection(url(database));
        execute(connection, setup.isEmpty() ? new String[0] : setup.split(";", -1));
        return connection;
    }

    /** SQLite has no type for a timestamp. */
    List<Object> bindable(List<Object> values) {
        return values.stream()
                .map(value -> this == SQLITE && value instanceof LocalDateTime time ? Data.TIME.format(time) : value)
                .toList();
    }

    static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Each batch is a transaction. */
    static void insertAll(Connection connection, String table, int columns, Iterator<List<Object>> rows, int batchRows)
            throws SQLException {
        connection.setAutoCommit(false);
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO " + table + " VALUES (" + String.join(",", Collections.nCopies(columns, "?")) + ")")) {
            for (int count = 1; rows.hasNext(); count++) {
                bind(insert, rows.next());
                insert.addBatch();
                if (count % batchRows == 0 || !rows.hasNext()) {
                    insert.executeBatch();
                    connection.commit();
                }
            }
        }
        connection.setAutoCommit(true);
    }

    static void bind(PreparedStatement statement, List<Object> values) throws SQLException {
        for (int i = 0; i < values.size(); i++) {
            statement.setObject(i + 1, values.get(i));
        }
    }

    static String create(Data.Table table) {
        return "CREATE TABLE " + table.name() + " (" + table.columns();
    }

    static String quoted(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
