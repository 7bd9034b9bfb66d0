package io.topn.tck.insight;

import static org.assertj.core.api.Assertions.assertThat;

import io.topn.tck.write.Db;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResultCacheTest extends Scratch {
    private static final String SUM = "SELECT sum(v) FROM t";

    @BeforeEach
    void load() throws SQLException {
        createThousandRows();
        db.run("SET GLOBAL enable_sql_cache = true");
    }

    private boolean hits(Db session, String query, String... rows) throws SQLException {
        List<String> found = session.rows(query);
        if (rows.length > 0) {
            assertThat(found).containsExactly(rows);
        }
        return logged("query_cache_hit AND read_rows = 0").equals("true");
    }

    @Test
    void sessionsShareAResultUnderEqualSettings() throws SQLException {
        assertThat(hits(db, SUM, "999000")).isFalse();
        assertThat(hits(db, SUM, "999000")).isTrue();
        try (Db other = db.another()) {
            assertThat(hits(other, SUM, "999000")).isTrue();
            assertThat(hits(other.run("SET timezone = 'Asia/Tokyo'"), SUM)).isFalse();
            other.run("SET enable_query_cache = false").rows(SUM);
            assertThat(hits(other, SUM)).isFalse();
        }
    }

    @Test
    void itIsNeverStale() throws SQLException {
        try (Db other = db.another()) {
            db.expect(SUM, "999000");
            other.run("BEGIN", "UPDATE t SET v = 1 WHERE id = 0").expect(SUM, "999001");
            db.expect(SUM, "999000");
            other.run("SAVEPOINT s", "DELETE FROM t WHERE id = 1").expect(SUM, "998999");
            other.run("ROLLBACK TO s").expect(SUM, "999001");
            db.run("BEGIN ISOLATION LEVEL REPEATABLE READ").expect(SUM, "999000");
            other.run("COMMIT").expect(SUM, "999001");
            db.expect(SUM, "999000");
            db.run("COMMIT").expect(SUM, "999001");
            db.run("ALTER TABLE t DROP COLUMN v", "ALTER TABLE t ADD COLUMN v INT DEFAULT 1")
                    .expect(SUM, "1000");
            db.run("CREATE TABLE u (a INT)").expect("SELECT (SELECT count(*) FROM u)", "0");
            db.run("INSERT INTO u VALUES (1)").expect("SELECT (SELECT count(*) FROM u)", "1");
        }
    }

    @Test
    void parametersAndTheRowLimitArePartOfTheKey() throws SQLException {
        try (PreparedStatement query =
                db.jdbc.prepareStatement("SELECT id FROM t WHERE id < ? ORDER BY id DESC LIMIT 2")) {
            for (int bound : new int[] {5, 9, 5}) {
                query.setInt(1, bound);
                assertThat(Db.rows(query.executeQuery())).containsExactly("" + (bound - 1), "" + (bound - 2));
            }
            assertThat(logged("query_cache_hit")).isEqualTo("true");
            query.setMaxRows(1);
            assertThat(Db.rows(query.executeQuery())).containsExactly("4");
            query.setMaxRows(0);
            assertThat(Db.rows(query.executeQuery())).hasSize(2);
        }
    }

    @Test
    void whatMayChangeByItselfIsNotCached() throws Exception {
        db.run("CREATE SEQUENCE s", "COPY t TO " + file("t.parquet"));
        for (String query : List.of(
                "SELECT random()",
                "SELECT now()",
                "SELECT current_date",
                "SELECT nextval('s')",
                "SELECT currval('s')",
                "SELECT id FROM t LIMIT 1 FOR UPDATE",
                "SELECT count(*) FROM system.query_log",
                "SELECT count(*) FROM " + file("t.parquet"),
                "SELECT * FROM " + file("a.csv", "a\n1\n"))) {
            db.rows(query);
            assertThat(hits(db, query)).as(query).isFalse();
        }
    }

    @Test
    void itIsBounded() throws SQLException {
        String large = "SELECT * FROM generate_series(1, 50000)";
        db.run("SET sql_cache_size = '1MB'").rows(large);
        assertThat(db.rows(large)).hasSize(50000);
        assertThat(logged("query_cache_hit")).isEqualTo("false");
        db.rows(SUM);
        assertThat(hits(db, SUM)).isTrue();
        for (int i = 0; i < 32; i++) {
            db.rows("SELECT repeat('x', 50000), " + i);
        }
        assertThat(hits(db, SUM)).isFalse();
    }
}
