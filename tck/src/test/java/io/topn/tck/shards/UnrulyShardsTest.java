package io.topn.tck.shards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.topn.tck.write.Db;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shards of an unknown kind, which are slow, down, dying or wrong. */
class UnrulyShardsTest {
    private final UnrulyDriver driver = new UnrulyDriver();
    private final List<Db> shards = new ArrayList<>();
    private Db db;

    @BeforeEach
    void createShards() throws SQLException {
        DriverManager.registerDriver(driver);
        for (int shard = 1; shard <= 4; shard++) {
            shards.add(new Db("mem:unruly" + shard)
                    .run("CREATE TABLE t AS SELECT n, 'w' || n AS w FROM generate_series(" + shard + ", 40000, 4) n"));
        }
        db = new Db("mem:")
                .run(
                        "CREATE CLUSTER c SHARDS ('jdbc:unruly:unruly1', 'jdbc:unruly:unruly2', 'jdbc:unruly:unruly3', 'jdbc:unruly:unruly4')",
                        "CREATE TABLE d (n INT, w TEXT) ENGINE = Distributed(c, public, t, n)");
    }

    @AfterEach
    void everyConnectionIsReleased() throws Exception {
        ShardCases.eventually(() -> driver.open.get() == 0);
        DriverManager.deregisterDriver(driver);
        db.close();
        for (Db shard : shards) {
            shard.run("SHUTDOWN");
        }
    }

    @Test
    void onlyExactNumbersAreLeftToAnUnknownDatabase() throws SQLException {
        db.expect("SELECT n FROM d WHERE n < 100 ORDER BY n DESC LIMIT 2", "99", "98");
        db.expect("SELECT w FROM d WHERE w < 'w9' AND n < 20 ORDER BY w DESC LIMIT 2", "w8", "w7");
        assertThat(driver.queries)
                .filteredOn(sql -> sql.contains("?"))
                .containsOnly(
                        "SELECT \"n\" FROM \"public\".\"t\" WHERE \"n\" < ? ORDER BY CASE WHEN \"n\" IS NULL THEN 0 ELSE 1 END, \"n\" DESC",
                        "SELECT \"w\" FROM \"public\".\"t\" WHERE \"n\" < ?");
    }

    @Test
    void narrowingCapsTheOpenConnections() throws SQLException {
        db.expect(
                "SELECT count(*) FROM d SETTINGS max_threads = 1, max_streams_multiplier_for_merge_tables = 2",
                "40000");
        assertThat(driver.mostOpen).hasValue(2);
    }

    @Test
    void shardsWorkSideBySide() throws SQLException {
        CountDownLatch all = new CountDownLatch(4);
        driver.fault = (database, method) -> {
            if (method.equals("setFetchSize")) {
                all.countDown();
                all.await();
            }
        };
        db.expect("SELECT n FROM d ORDER BY n LIMIT 1" + ShardCases.ONE_STREAM + ", shard_timeout = 30000", "1");
    }

    @Test
    void aPrunedShardIsNotReached() throws SQLException {
        db.expect("SELECT min(n) FROM d WHERE _shard_num = 3", "3");
        assertThat(driver.queries).filteredOn(sql -> !sql.endsWith("1 = 0")).hasSize(1);
    }

    @Test
    void sortedStreamsJoinedEndToEndAreAnError() {
        driver.rewrite = sql -> sql.replace("ORDER BY", "ORDER BY n > 8192 DESC,");
        assertThat(db.fails("HV000", "SELECT count(*) FROM (SELECT n FROM d ORDER BY n LIMIT 39999) s"))
                .contains("of c (jdbc:unruly:", "out of the order n");
    }

    @Test
    void aShardThatDiesMidResultFailsTheQuery() {
        AtomicInteger rows = new AtomicInteger();
        driver.fault = (database, method) -> {
            if (database.equals("unruly3") && method.equals("next") && rows.incrementAndGet() > 5000) {
                throw new SQLException("connection reset", "08006");
            }
        };
        assertThat(db.fails("HV000", "SELECT count(w) FROM d"))
                .isEqualTo("shard 3 of c (jdbc:unruly:unruly3): connection reset");
    }

    @Test
    void aSlowShardFailsTheQueryAndIsCancelled() throws Exception {
        Semaphore cancels = new Semaphore(0);
        driver.fault = (database, method) -> {
            if (database.equals("unruly1") && method.equals("cancel")) {
                cancels.release();
            } else if (database.equals("unruly1") && method.equals("executeQuery")) {
                cancels.acquireUninterruptibly();
                throw new SQLException("cancelled", "57014");
            }
        };
        assertThat(db.fails("HV000", "SELECT * FROM d SETTINGS shard_timeout = 200"))
                .contains("shard 1 of c", "shard_timeout");
        ShardCases.eventually(() -> driver.open.get() == 0);
        cancels.drainPermits();
        assertThat(db.fails("57014", "SELECT * FROM d SETTINGS statement_timeout = 500"))
                .contains("timeout", "shard 1 of c");
    }

    @Test
    void aFailedCommitSaysWhichShardsHaveTheRows() throws SQLException {
        driver.fault = (database, method) -> {
            if (database.equals("unruly2") && method.equals("commit")) {
                throw new SQLException("connection reset", "08006");
            }
        };
        assertThat(db.fails("HV000", "INSERT INTO d (n) VALUES (-4), (-3), (-2)"))
                .contains("shard 2 of c", "shards [1] have");
        db.expect("SELECT n FROM d WHERE n < 0", "-4");
    }

    @Test
    void aBatchOfInsertsTakesOneConnectionToEachShard() throws SQLException {
        try (PreparedStatement insert = db.jdbc.prepareStatement("INSERT INTO d VALUES (?, 'batch')")) {
            for (int n = 0; n < 100; n++) {
                insert.setInt(1, n);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(100).containsOnly(1);
        }
        assertThat(driver.queries).filteredOn(sql -> sql.startsWith("INSERT")).hasSize(4);
        shards.get(2).expect("SELECT count(*), min(n) FROM t WHERE w = 'batch'", "25 2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'jdbc:unruly:down?password=hunter2'",
                "'jdbc:unruly:down' PASSWORD 'hunter2'",
                "'jdbc:nodriver://me:hunter2@127.0.0.1/x'",
                "'jdbc:nodriver:thin:me/hunter2@127.0.0.1'",
                "'jdbc:topn:mem:x;password:hunter2'"
            })
    void aShardThatIsDownIsNamedWithoutItsPassword(String shard) throws SQLException {
        db.run(
                "CREATE CLUSTER bad SHARDS ('jdbc:unruly:unruly1', " + shard + ")",
                "CREATE TABLE bad (n INT) ENGINE = Distributed(bad, public, t)");
        SQLException failure = assertThrows(SQLException.class, () -> db.rows("SELECT n FROM bad ORDER BY n LIMIT 1"));
        assertThat(failure.getMessage()).startsWith("shard 2 of bad (jdbc:");
        StringWriter shown = new StringWriter();
        failure.printStackTrace(new PrintWriter(shown));
        shown.append(
                db.fails("42601", "CREATE CLUSTER x SHARDS ('jdbc:a:b' " + shard.replace("jdbc", "hunter2") + ")"));
        for (String sql : List.of(
                "EXPLAIN SELECT * FROM bad",
                "SELECT * FROM system.query_log",
                "SELECT * FROM information_schema.tables")) {
            shown.append(db.rows(sql).toString());
        }
        assertThat(shown.toString()).doesNotContain("hunter2");
    }

    @Test
    void aPasswordThatIsQuotedWronglyStaysOutOfTheHistory() throws SQLException {
        for (String shard : List.of(
                "'jdbc:a:b' PASSWORD \"hunter2\"",
                "'jdbc:a:b' PASSWORD hunter2",
                "jdbc:a:b?password=hunter2",
                "\"jdbc:a://me:hunter2@b\"")) {
            assertThat(db.fails("42601", "CREATE CLUSTER x SHARDS (" + shard + ")"))
                    .doesNotContain("hunter2");
        }
        assertThat(db.rows("SELECT * FROM system.query_log").toString())
                .contains("CREATE CLUSTER x SHARDS ('***' PASSWORD '***')")
                .doesNotContain("hunter2");
    }

    @Test
    void aMissingPasswordVariableIsNamed() throws SQLException {
        db.run(
                "CREATE CLUSTER e SHARDS ('jdbc:unruly:unruly1' PASSWORD FROM ENV 'TOPN_TEST_UNSET')",
                "CREATE TABLE e (n INT) ENGINE = Distributed(e, public, t)");
        assertThat(db.fails("HV000", "SELECT * FROM e")).contains("shard 1 of e", "TOPN_TEST_UNSET");
    }
}
