package io.topn.tck.shards;

import static org.assertj.core.api.Assertions.assertThat;

import io.topn.tck.write.Db;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shards that are TopN folders, and what the definitions of clusters and Distributed tables allow. */
class TopNShardsTest extends ShardCases {
    @TempDir
    Path folder;

    @Override
    List<Db> openShards() throws SQLException {
        return List.of(new Db(folder.resolve("one")), new Db(folder.resolve("two")));
    }

    @Override
    String shardList() {
        return "'jdbc:topn:" + folder.resolve("one") + "', 'jdbc:topn:" + folder.resolve("two") + "'";
    }

    @Test
    void aShardMayBeTheSameDatabaseAndDefinitionsLast() throws SQLException {
        Path own = folder.resolve("own");
        try (Db first = new Db(own)) {
            first.run(
                    "CREATE TABLE base (A BIGINT)",
                    "CREATE CLUSTER c SHARDS ('jdbc:topn:" + own + "' USER 'u' PASSWORD 'p', 'jdbc:topn:"
                            + folder.resolve("two") + "')",
                    "CREATE TABLE d (A BIGINT DEFAULT 20000) ENGINE = Distributed(c, public, base, A / 10000)",
                    "CREATE TABLE m (A BIGINT) ENGINE = Merge(public, '.')");
        }
        try (Db again = new Db(own)) {
            again.run("INSERT INTO d VALUES (DEFAULT), (10000)");
            again.expect(
                    "SELECT A, _table, _shard_num FROM m ORDER BY A DESC, _table LIMIT 3",
                    "20000 base 0",
                    "20000 d 1",
                    "10000 d 2");
            again.expect("SHOW TABLES", "base", "d", "m");
            again.expect(
                    "SELECT table_name, column_name FROM information_schema.columns WHERE table_name IN ('d', 'm')",
                    "d A",
                    "m A");
            assertThat(Db.rows(again.jdbc.getMetaData().getColumns(null, null, "d", null)))
                    .hasSize(1);
        }
    }

    @Test
    void aCycleThroughShardsIsAnError() throws SQLException {
        onShards(
                "CREATE CLUSTER c SHARDS (" + shardList() + ")",
                "CREATE TABLE d (A BIGINT) ENGINE = Distributed(c, public, d, A)");
        assertThat(shards.get(0).fails("42P19", "SELECT * FROM d")).contains("cycle");
        assertThat(shards.get(0).fails("42P19", "INSERT INTO d VALUES (1)")).contains("cycle");
    }

    @Test
    void resultsFromShardsAreNotCached() throws SQLException {
        db.run("SET enable_sql_cache = true").expect("SELECT count(*) FROM dist_1", "10000");
        onShards("DELETE FROM base");
        db.expect("SELECT count(*) FROM dist_1", "0");
    }

    @Test
    void distributedTablesJoinAndCorrelate() throws SQLException {
        db.run("CREATE TABLE few AS SELECT * FROM (VALUES (3), (4), (-1)) v(n)");
        db.expect("SELECT n, A FROM few JOIN merge_two ON A = n ORDER BY A DESC LIMIT 3", "4 4", "4 4", "3 3");
        db.expect("SELECT n, (SELECT max(A) FROM dist_1 WHERE A < n) FROM few ORDER BY n", "-1 NULL", "3 2", "4 3");
        db.expect(
                "SELECT n, A FROM few, LATERAL (SELECT A FROM dist_1 WHERE A > n ORDER BY A LIMIT 1) l ORDER BY n",
                "-1 0",
                "3 4",
                "4 5");
        assertThat(plan("SELECT (SELECT max(A) FROM dist_1 WHERE A < n AND n > 0) FROM few"))
                .contains("WHERE \"A\" < ?");
    }

    @Test
    void whatCannotBeDoneIsRefused() throws SQLException {
        db.fails("0A001", "UPDATE dist_1 SET A = 1");
        db.fails("0A001", "DELETE FROM dist_1");
        db.fails("0A001", "INSERT INTO dist_1 VALUES (1) ON CONFLICT DO NOTHING");
        db.fails("0A001", "INSERT INTO merge_one VALUES (1)");
        db.fails("0A001", "SELECT * FROM dist_1 FOR UPDATE");
        db.fails("42809", "TRUNCATE dist_1");
        db.fails("0A001", "CREATE TABLE x (A INT PRIMARY KEY) ENGINE = Distributed(c, public, base)");
        db.fails("42703", "CREATE TABLE x (A INT) ENGINE = Distributed(c, public, base, B)");
        db.fails("42704", "CREATE TABLE x (A INT) ENGINE = Distributed(nowhere, public, base)");
        db.fails("42710", "CREATE CLUSTER C SHARDS ('jdbc:topn:mem:x')");
        db.fails("22023", "CREATE CLUSTER x SHARDS ('jdbc:topn:mem:')");
        db.fails("22023", "CREATE CLUSTER x SHARDS ('postgres://u:secret@127.0.0.1/')");
        db.jdbc.setReadOnly(true);
        db.fails("25006", "INSERT INTO dist_1 VALUES (1)");
    }

    @Test
    void aClusterIsDroppedOnlyWithItsTables() throws SQLException {
        db.run("CREATE VIEW v AS SELECT * FROM dist_1", "DROP TABLE dist_2");
        db.fails("2BP01", "DROP TABLE dist_1");
        db.fails("2BP01", "DROP CLUSTER c");
        db.run("DROP CLUSTER c CASCADE", "DROP CLUSTER IF EXISTS c")
                .expect("SHOW TABLES", "merge_dist", "merge_one", "merge_two");
        db.fails("42704", "DROP CLUSTER c");
        shards.get(0).expect("SELECT count(*) FROM base", "5000");
    }

    @Test
    void forbiddingFileAccessForbidsShards() throws SQLException {
        shards.get(0)
                .run(
                        "CREATE CLUSTER c SHARDS (" + shardList() + ")",
                        "CREATE TABLE d (A BIGINT) ENGINE = Distributed(c, public, base, A)");
        try (Db confined = new Db(folder.resolve("one") + ";enable_file_access=false")) {
            for (String sql : List.of(
                    "CREATE CLUSTER x SHARDS ('jdbc:topn:mem:x')",
                    "DROP CLUSTER c CASCADE",
                    "CREATE TABLE e (A BIGINT) ENGINE = Distributed(c, public, base)",
                    "SELECT * FROM d",
                    "INSERT INTO d VALUES (1)")) {
                confined.fails("42501", sql);
            }
            confined.run("CREATE TABLE m (A BIGINT) ENGINE = Merge(public, 'base')")
                    .expect("SELECT count(*) FROM m", "5000");
        }
    }
}
