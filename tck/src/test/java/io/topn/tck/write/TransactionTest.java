package io.topn.tck.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionTest extends TwoConnections {
    @BeforeEach
    void createTable() throws SQLException {
        a.run("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 10), (2, 20)");
    }

    @Test
    void changesAreSeenByOthersOnlyOnceCommittedAndReadersNeverWait() throws SQLException {
        a.run(
                "BEGIN",
                "UPDATE t SET n = 11 WHERE id = 1",
                "DELETE FROM t WHERE id = 2",
                "INSERT INTO t VALUES (3, 30)");
        a.expect("SELECT * FROM t ORDER BY id", "1 11", "3 30");
        b.run("BEGIN").expect("SELECT * FROM t ORDER BY id", "1 10", "2 20");
        a.run("COMMIT");
        b.expect("SELECT * FROM t ORDER BY id", "1 11", "3 30");
    }

    @Test
    void aFailedStatementIsUndoneAndTheTransactionGoesOn() throws SQLException {
        a.jdbc.setAutoCommit(false);
        a.run("INSERT INTO t VALUES (3, 30)").fails("23505", "INSERT INTO t VALUES (4, 40), (1, 0)");
        a.fails("22012", "UPDATE t SET n = 1 / (id - 3)");
        b.run("INSERT INTO t VALUES (4, 44)");
        a.run("INSERT INTO t VALUES (5, 50)").jdbc.commit();
        b.expect("SELECT n FROM t ORDER BY id", "10", "20", "30", "44", "50");
    }

    @Test
    void closingRollsBack() throws SQLException {
        a.run("BEGIN", "DELETE FROM t").close();
        assertThat(b.update("UPDATE t SET n = 0")).isEqualTo(2);
    }

    @Test
    void aWaitingUpdateRunsAgainOnWhatWasCommitted() throws Exception {
        a.run("BEGIN", "UPDATE t SET n = n + 1");
        Future<String> second = b.run("BEGIN").blocked("UPDATE t SET n = n + 100 WHERE n <= 20");
        a.run("COMMIT");
        assertThat(second.get()).isEqualTo("1");
        b.expect("SELECT n FROM t ORDER BY id", "111", "21");
    }

    @ParameterizedTest
    @CsvSource({
        "'INSERT INTO t VALUES (3, 0)', 3, COMMIT, 23505",
        "'INSERT INTO t VALUES (3, 0)', 3, ROLLBACK, 1",
        "DELETE FROM t, 1, COMMIT, 1",
        "DELETE FROM t, 1, ROLLBACK, 23505",
        "UPDATE t SET id = id + 5, 1, COMMIT, 1"
    })
    void anInsertWaitsToLearnWhetherItsKeyIsTaken(String first, int key, String end, String outcome) throws Exception {
        a.run("BEGIN", first);
        Future<String> insert = b.blocked("INSERT INTO t VALUES (" + key + ", 0)");
        a.run(end);
        assertThat(insert.get()).isEqualTo(outcome);
    }

    @Test
    void aWaitEndsAtTheLockTimeout() throws SQLException {
        a.run("BEGIN", "DELETE FROM t WHERE id = 1");
        assertThat(b.run("SET lock_timeout = '30ms'").fails("55P03", "UPDATE t SET n = 0"))
                .contains("lock_timeout");
        assertThat(b.update("UPDATE t SET n = 0 WHERE id = 2")).isEqualTo(1);
    }

    @Test
    void theTransactionThatClosesACycleIsToldOfTheDeadlock() throws Exception {
        a.run("BEGIN", "UPDATE t SET n = 1 WHERE id = 1");
        b.run("BEGIN", "UPDATE t SET n = 2 WHERE id = 2");
        Future<String> waiting = a.blocked("UPDATE t SET n = 1 WHERE id = 2");
        b.fails("40P01", "UPDATE t SET n = 2 WHERE id = 1");
        b.run("ROLLBACK");
        assertThat(waiting.get()).isEqualTo("1");
    }

    @Test
    void repeatableReadKeepsItsSnapshotAndRefusesToOverwriteWhatItCannotSee() throws SQLException {
        a.run("BEGIN ISOLATION LEVEL REPEATABLE READ").expect("SELECT sum(n) FROM t", "30");
        b.run("UPDATE t SET n = 11 WHERE id = 1", "INSERT INTO t VALUES (3, 30)", "OPTIMIZE TABLE t");
        a.expect("SELECT sum(n) FROM t", "30");
        a.fails("40001", "UPDATE t SET n = 0 WHERE id = 1");
        a.fails("40001", "SELECT * FROM t WHERE id = 1 FOR UPDATE");
        a.fails("40001", "INSERT INTO t VALUES (3, 0) ON CONFLICT (id) DO UPDATE SET n = 0");
        a.fails("23505", "INSERT INTO t VALUES (3, 0)");
        a.fails("25001", "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE");
        a.run("UPDATE t SET n = 21 WHERE id = 2", "COMMIT").expect("SELECT n FROM t ORDER BY id", "11", "21", "30");
    }

    @Test
    void serializableRefusesTheWriteSkewThatRepeatableReadAllows() throws SQLException {
        for (String level : List.of("REPEATABLE READ", "SERIALIZABLE")) {
            a.run("DELETE FROM t WHERE id > 2", "BEGIN ISOLATION LEVEL " + level)
                    .expect("SELECT count(*) FROM t", "2");
            b.run("BEGIN ISOLATION LEVEL " + level).expect("SELECT count(*) FROM t", "2");
            a.run("INSERT INTO t VALUES (3, 0)", "COMMIT");
            b.run("INSERT INTO t VALUES (4, 0)");
            if (level.equals("SERIALIZABLE")) {
                b.fails("40001", "COMMIT");
            } else {
                b.run("COMMIT");
            }
        }
        b.expect("SELECT id FROM t ORDER BY id", "1", "2", "3");
    }

    @Test
    void compactionIsNoConflictForSerializable() throws SQLException {
        a.run("BEGIN ISOLATION LEVEL SERIALIZABLE", "UPDATE t SET n = n + 1");
        b.run("OPTIMIZE TABLE t");
        a.run("COMMIT").expect("SELECT sum(n) FROM t", "32");
    }

    @Test
    void aSavepointUndoesRowsDefinitionsAndLocks() throws SQLException {
        a.fails("25P01", "SAVEPOINT s");
        a.run(
                "BEGIN",
                "INSERT INTO t VALUES (3, 30)",
                "SAVEPOINT s",
                "DELETE FROM t",
                "CREATE TABLE u (x INT)",
                "SAVEPOINT later",
                "INSERT INTO t SELECT i, i FROM generate_series(1, 50) g(i)",
                "ROLLBACK TO s");
        a.fails("42P01", "SELECT * FROM u");
        a.fails("3B001", "ROLLBACK TO later");
        b.run("UPDATE t SET n = 0 WHERE id = 1");
        a.run("INSERT INTO t VALUES (4, 40)", "ROLLBACK TO s", "INSERT INTO t VALUES (5, 50)", "RELEASE s", "COMMIT");
        b.expect("SELECT n FROM t ORDER BY id", "0", "20", "30", "50");
    }

    @Test
    void aReadOnlyTransactionChangesNothing() throws SQLException {
        a.run("CREATE SEQUENCE s", "BEGIN READ ONLY");
        for (String sql :
                List.of("DELETE FROM t", "DROP TABLE t", "SELECT * FROM t FOR UPDATE", "SELECT nextval('s')")) {
            a.fails("25006", sql);
        }
        assertThat(a.run("COMMIT").update("DELETE FROM t")).isEqualTo(2);
    }

    @Test
    void theModesOfASessionBeginWithItsNextTransaction() throws SQLException {
        a.run("BEGIN", "DELETE FROM t WHERE n = 10")
                .run("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY")
                .expect("SHOW transaction_isolation", "read committed");
        assertThat(a.update("DELETE FROM t")).isEqualTo(1);
        a.run("COMMIT").expect("SHOW transaction_isolation", "serializable");
        a.fails("25006", "DELETE FROM t");
    }

    @Test
    void resetAllOutlastsALocalSetting() throws SQLException {
        a.run("SET lock_timeout = 1", "BEGIN", "SET LOCAL lock_timeout = 2", "RESET ALL", "COMMIT")
                .expect("SHOW lock_timeout", "10000");
    }

    @Test
    void definitionsAreTransactional() throws SQLException {
        a.run("BEGIN", "CREATE TABLE u AS SELECT * FROM t", "DROP TABLE t", "CREATE TABLE t (other TEXT)");
        b.run("CREATE TABLE v (x INT)").fails("42P01", "SELECT * FROM u");
        b.expect("SELECT count(*) FROM t", "2");
        a.run("ROLLBACK").expect("SHOW TABLES", "t", "v");
        a.run("BEGIN", "ALTER TABLE t RENAME TO old", "CREATE TABLE t AS SELECT n FROM old", "COMMIT");
        reopen();
        b.expect("SELECT * FROM t ORDER BY n", "10", "20");
    }

    @Test
    void aDefinitionWaitsForWritersAndThenSeesTheirRows() throws Exception {
        a.run("BEGIN", "INSERT INTO t VALUES (3, 10)");
        Future<String> index = b.blocked("CREATE UNIQUE INDEX ON t (n)");
        a.run("COMMIT");
        assertThat(index.get()).isEqualTo("23505");
    }

    @Test
    void aWriterWaitsForADefinitionAndThenObeysIt() throws Exception {
        a.run("BEGIN", "ALTER TABLE t ADD CHECK (n > 0)", "CREATE TABLE u (x INT)");
        Future<String> insert = b.blocked("INSERT INTO t VALUES (3, 0)");
        try (Db c = a.another()) {
            Future<String> create = c.blocked("CREATE TABLE u (y INT)");
            a.run("COMMIT");
            assertThat(List.of(insert.get(), create.get())).containsExactly("23514", "42P07");
        }
    }

    @Test
    void forUpdateWaitsFailsOrSkipsAndStillFillsItsPage() throws Exception {
        a.run("INSERT INTO t SELECT i, i * 10 FROM generate_series(3, 200) g(i)", "BEGIN")
                .expect("SELECT id FROM t ORDER BY n LIMIT 2 FOR UPDATE", "1", "2");
        b.run("BEGIN").fails("55P03", "SELECT id FROM t ORDER BY n LIMIT 1 FOR UPDATE NOWAIT");
        b.expect("SELECT id FROM t ORDER BY n LIMIT 3 FOR NO KEY UPDATE SKIP LOCKED", "3", "4", "5");
        assertThat(a.rows("SELECT id FROM t WHERE id < 150 FOR UPDATE SKIP LOCKED"))
                .hasSize(146);
        b.expect("SELECT id FROM t WHERE id > 5 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED", "150");
        Future<String> waiting = b.blocked("SELECT id FROM t ORDER BY n LIMIT 2 FOR UPDATE");
        a.run("UPDATE t SET n = 9999 WHERE id = 1", "COMMIT");
        assertThat(waiting.get()).isEqualTo("2,3");
    }

    @Test
    void forUpdateOfLocksOnlyTheNamedTable() throws SQLException {
        a.run("CREATE TABLE u (id INT)", "INSERT INTO u VALUES (1)", "BEGIN")
                .expect("SELECT n FROM t JOIN u USING (id) FOR UPDATE OF u", "10");
        b.expect("SELECT n FROM t WHERE id = 1 FOR UPDATE NOWAIT", "10");
        b.fails("55P03", "SELECT * FROM u FOR UPDATE NOWAIT");
    }

    @Test
    void anOpenResultKeepsItsSnapshotThroughCommitsCompactionAndDrop() throws SQLException {
        a.run(
                "CREATE TABLE big WITH (segment_rows = 4096, granule_rows = 512) AS SELECT i FROM generate_series(1, 20000) g(i)",
                "BEGIN",
                "INSERT INTO big VALUES (0)");
        try (Statement statement = a.jdbc.createStatement();
                ResultSet open = statement.executeQuery("SELECT i FROM big")) {
            a.run("ROLLBACK");
            b.run("DELETE FROM big WHERE i % 2 = 0", "OPTIMIZE TABLE big", "DROP TABLE big", "CHECKPOINT");
            assertThat(Db.rows(open).stream().mapToLong(Long::parseLong).summaryStatistics())
                    .extracting("count", "sum")
                    .containsExactly(20001L, 200010000L);
        }
    }
}
