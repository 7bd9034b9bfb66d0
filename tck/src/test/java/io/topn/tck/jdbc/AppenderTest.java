package io.topn.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.topn.jdbc.TopNAppender;
import io.topn.jdbc.TopNConnection;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Loading rows without SQL. */
class AppenderTest extends JdbcFixture {
    private TopNConnection topn;

    @BeforeEach
    void createTable() throws SQLException {
        topn = connection.unwrap(TopNConnection.class);
        statement.execute(
                "CREATE TABLE t (n BIGINT GENERATED ALWAYS AS IDENTITY, id INT PRIMARY KEY, name VARCHAR(3) DEFAULT 'x')");
    }

    @Test
    void storesWhatAnInsertWould() throws SQLException {
        statement.execute("""
                CREATE TABLE "a""b" (ok BOOLEAN, small SMALLINT, price DECIMAL(6, 2), ratio REAL, rate DOUBLE, body TEXT, data BYTEA, token UUID, day DATE,
                    local TIMESTAMP(3), at TIMESTAMPTZ(6), legacy TIMESTAMPTZ, span INTERVAL, extra JSON, tags BIGINT[], "?" INT)""");
        Instant at = Instant.parse("2025-06-01T10:00:00.123456Z");
        Object[] row = {
            true,
            7L,
            new BigDecimal("1.005"),
            0.1,
            3,
            "é'",
            new byte[] {0, -1},
            new UUID(1, 2),
            java.sql.Date.valueOf("2024-02-29"),
            LocalDateTime.of(2024, 1, 1, 0, 0, 0, 999_999_000),
            at,
            Timestamp.from(at),
            Duration.ofMinutes(90),
            "{\"b\":1,\"a\":2}",
            List.of(1, 2),
            "42"
        };
        try (PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO \"a\"\"b\" VALUES (?" + ", ?".repeat(row.length - 1) + ")");
                TopNAppender appender = topn.createAppender("a\"b")) {
            for (int i = 0; i < row.length; i++) {
                insert.setObject(i + 1, row[i]);
            }
            insert.execute();
            appender.appendRow(row);
            appender.appendRow(new Object[row.length]);
        }
        List<String> stored = query("SELECT * FROM \"a\"\"b\"");
        assertThat(stored)
                .containsExactly(
                        stored.get(0), stored.get(0), "null ".repeat(row.length).strip());
    }

    @Test
    void fillsInDefaultsOverManyBatches() throws SQLException {
        try (TopNAppender appender = topn.createAppender("public", "T", List.of("ID"))) {
            for (int id = 1; id <= 50_000; id++) {
                appender.appendRow(id);
            }
        }
        assertThat(query("SELECT count(*), max(n), min(name) FROM t WHERE n = id"))
                .containsExactly("50000 50000 x");
    }

    @Test
    void flushesByItselfOnceMuchIsHeldBack() throws SQLException {
        statement.execute("CREATE TABLE big (body TEXT CHECK (body = ''))");
        TopNAppender appender = topn.createAppender("big");
        String megabyte = "x".repeat(1 << 20);
        assertFails("23514", () -> {
            for (int i = 0; i < 65; i++) {
                appender.appendRow(megabyte);
            }
        });
    }

    @Test
    void aBadRowIsRefusedAlone() throws SQLException {
        try (TopNAppender appender = topn.createAppender("t")) {
            appender.appendRow(1, "a");
            assertFails("22001", () -> appender.appendRow(2, "long"));
            assertFails("22003", () -> appender.appendRow(1L << 40, "b"));
            assertFails("22P02", () -> appender.appendRow(2.5, "b"));
            assertFails("22023", () -> appender.appendRow(2));
            assertThatThrownBy(() -> appender.appendRow(2, new Object())).hasMessageContaining("column \"name\"");
            appender.appendRow(3, null);
        }
        assertThat(query("SELECT id, name FROM t")).containsExactly("1 a", "3 null");
    }

    @Test
    void aBrokenConstraintUndoesOneFlush() throws SQLException {
        try (TopNAppender appender = topn.createAppender("t")) {
            appender.appendRow(1, "a");
            appender.flush();
            appender.appendRow(2, "b");
            appender.appendRow(1, "c");
            assertThatThrownBy(appender::flush)
                    .isInstanceOf(java.sql.SQLIntegrityConstraintViolationException.class)
                    .hasMessageContaining("rows 2 to 3");
            appender.appendRow(4, "d");
        }
        assertThat(query("SELECT id FROM t")).containsExactly("1", "4");
    }

    @Test
    void rowsBelongToTheTransactionInWhichTheyWereAppended() throws SQLException {
        connection.setAutoCommit(false);
        try (TopNAppender appender = topn.createAppender("t")) {
            appender.appendRow(1, "a");
            java.sql.Savepoint kept = connection.setSavepoint();
            appender.appendRow(2, "b");
            connection.rollback(kept);
            appender.appendRow(3, "c");
            connection.commit();
            appender.appendRow(4, "d");
            assertThat(query("SELECT id FROM t")).containsExactly("1", "3", "4");
            appender.appendRow(5, "e");
            connection.rollback();
        }
        assertThat(query("SELECT id FROM t")).containsExactly("1", "3");
    }

    @Test
    void misuseIsAnError() throws SQLException {
        assertFails("42P01", () -> topn.createAppender("missing"));
        assertFails("42703", () -> topn.createAppender(null, "t", List.of("missing")));
        assertFails("42701", () -> topn.createAppender(null, "t", List.of("id", "id")));
        assertFails("428C9", () -> topn.createAppender(null, "t", List.of("n")));
        TopNAppender appender = topn.createAppender("t");
        connection.setReadOnly(true);
        appender.appendRow(1, "a");
        assertFails("25006", appender::close);
        appender.close();
        assertFails("55000", () -> appender.appendRow(1, "a"));
    }
}
