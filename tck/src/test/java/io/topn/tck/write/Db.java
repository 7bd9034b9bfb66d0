package io.topn.tck.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A connection that speaks in strings. A row is its values joined by spaces. */
public final class Db implements AutoCloseable {
    static final String TINY = ";segment_rows=16;granule_rows=4;buffer_rows=4";
    static final String MERGE_ON_READ = " PROPERTIES (\"enable_unique_key_merge_on_write\" = \"false\")";

    interface Work {
        void run() throws Exception;
    }

    public final Connection jdbc;
    private final String address;

    public Db(Object address) throws SQLException {
        this.address = address.toString();
        this.jdbc = DriverManager.getConnection("jdbc:topn:" + address);
    }

    /** Over a connection to any database. */
    public Db(Connection jdbc) throws SQLException {
        this.address = jdbc.getMetaData().getURL().replace("jdbc:topn:", "");
        this.jdbc = jdbc;
    }

    public Db another() throws SQLException {
        return new Db(address);
    }

    public Db run(String... statements) throws SQLException {
        try (Statement statement = jdbc.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
        return this;
    }

    public int update(String sql) throws SQLException {
        try (Statement statement = jdbc.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    public List<String> rows(String sql) throws SQLException {
        try (Statement statement = jdbc.createStatement()) {
            return rows(statement.executeQuery(sql));
        }
    }

    public static List<String> rows(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            StringJoiner row = new StringJoiner(" ");
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                row.add(Objects.requireNonNullElse(result.getString(i), "NULL"));
            }
            rows.add(row.toString());
        }
        return rows;
    }

    public void expect(String sql, String... rows) throws SQLException {
        assertThat(rows(sql)).as(sql).containsExactly(rows);
    }

    public long number(String sql) throws SQLException {
        return Long.parseLong(rows(sql).get(0));
    }

    /** Returns the message. */
    public String fails(String state, String sql) {
        SQLException failure = assertThrows(SQLException.class, () -> run(sql), sql);
        assertThat(failure.getSQLState())
                .as("%s: %s", sql, failure.getMessage())
                .isEqualTo(state);
        return failure.getMessage();
    }

    /** Starts a statement on another thread, and returns once it waits for a lock. The result is its count or its SQLSTATE. */
    Future<String> blocked(String sql) throws InterruptedException {
        FutureTask<String> outcome = new FutureTask<>(() -> {
            try {
                return sql.startsWith("SELECT") ? String.join(",", rows(sql)) : String.valueOf(update(sql));
            } catch (SQLException e) {
                return e.getSQLState();
            }
        });
        Thread thread = new Thread(outcome);
        thread.start();
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            assertThat(outcome.isDone()).as("%s did not wait", sql).isFalse();
            Thread.sleep(1);
        }
        return outcome;
    }

    /** Runs all at once, and throws the first failure. */
    static void together(List<Work> works) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            CompletionService<Object> ended = new ExecutorCompletionService<>(threads);
            List<Future<Object>> started = works.stream()
                    .map(work -> ended.submit(() -> {
                        work.run();
                        return work;
                    }))
                    .toList();
            for (int left = started.size(); left > 0; left--) {
                ended.take().get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @Override
    public void close() throws SQLException {
        jdbc.close();
    }
}
