package io.topn.tck.insight;

import static org.assertj.core.api.Assertions.assertThat;

import io.topn.tck.write.Db;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the users of Doris, Firebolt and ClickHouse type to check that a top-N query is optimized. */
class OtherDialectsTest extends Scratch {
    @Test
    void doris() throws SQLException {
        db.run(
                "DROP TABLE IF EXISTS demo",
                """
                CREATE TABLE demo (id BIGINT NOT NULL, seen DATETIME NOT NULL, body VARCHAR(128) NOT NULL)
                ENGINE=OLAP DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1
                PROPERTIES ("replication_num" = "1", "light_schema_change" = "true")""",
                "INSERT INTO demo VALUES (1, '2026-01-01 10:00:00', 'a'), (2, '2026-01-02 10:00:00', 'b'), (3, '2026-01-03 10:00:00', 'c')",
                "SET enable_profile = true",
                "SET profile_level = 2",
                "SET enable_sql_cache = false",
                "SET enable_query_cache = false",
                "SET enable_topn_lazy_mat_phase2_no_write_file_cache = true");
        String newest = "id, body FROM demo ORDER BY seen DESC LIMIT ";
        db.expect("SELECT " + newest + 2, "3 c", "2 b");
        assertThat(text("SHOW QUERY PROFILE")).contains("TopNLazyMaterializationSecondPhaseRowsRead: 2\n");
        assertThat(text("EXPLAIN SELECT " + newest + 2))
                .contains("MaterializeNode", "OPT TWO PHASE", "topn_filter_ratio")
                .doesNotContain("TOPN OPT");
        assertThat(text("EXPLAIN SELECT " + newest + 1)).contains("TOPN OPT");
        assertThat(text("EXPLAIN SELECT * FROM demo ORDER BY id LIMIT 1")).contains("SORT INFO", "SORT LIMIT: 1");
        assertThat(text("EXPLAIN SELECT /*+ SET_VAR(enable_two_phase_read_opt = false) */ " + newest + 1))
                .contains("TOPN OPT", "enable_two_phase_read_opt is off");
        db.run("SET GLOBAL topn_opt_limit_threshold = 0");
        try (Db later = db.another()) {
            later.expect("SHOW topn_opt_limit_threshold", "0");
            assertThat(later.rows("EXPLAIN SELECT " + newest + 1).toString())
                    .contains("exceeds topn_opt_limit_threshold")
                    .doesNotContain("TOPN OPT");
        }
    }

    @Test
    void firebolt() throws SQLException {
        createThousandRows();
        db.run("SET topn_filter_ratio = 0", "SET late_materialization_max_rows = 100");
        String query = "SELECT * FROM t ORDER BY v DESC LIMIT 10";
        assertThat(db.rows(query)).isEqualTo(db.rows(query + " WITH late_materialization_max_rows = 0"));
        List<String> costs = db.rows("""
                SELECT scanned_bytes / (1024*1024*1024.0) AS gb, duration_usec / 1000000.0 AS seconds, query_text
                FROM information_schema.engine_query_history
                WHERE query_text LIKE '%ORDER BY%LIMIT%' AND status = 'ENDED_SUCCESSFULLY'
                ORDER BY start_time DESC LIMIT 20""");
        assertThat(costs).hasSize(2);
        assertThat(new BigDecimal(costs.get(0).substring(0, costs.get(0).indexOf(' '))))
                .isGreaterThan(
                        new BigDecimal(costs.get(1).substring(0, costs.get(1).indexOf(' '))));
        db.expect("SELECT count(*) FROM (SELECT DISTINCT $tablet_id, $tablet_row_number FROM t)", "1000");
    }

    @Test
    void clickHouse() throws SQLException {
        db.run(
                "CREATE TABLE events (asset_id String, event_time DateTime, event_id String, user_id String) ORDER BY (asset_id, event_time, event_id)",
                "INSERT INTO events SELECT 'a' || i % 2, timestamp '2026-01-01' + i * interval '1 second', 'e' || i, 'u' || i % 3 FROM generate_series(1, 20000) g(i)",
                "CREATE TABLE user_tags (user_id String, tag String)",
                "INSERT INTO user_tags VALUES ('u1', 'red'), ('u1', 'blue')");
        String page = """
                WITH tags_by_user AS (SELECT user_id, groupArray(tag) AS tags FROM user_tags GROUP BY user_id)
                SELECT e.*, ifNull(t.tags, []) AS tags FROM events AS e LEFT JOIN tags_by_user AS t USING (user_id)
                WHERE e.asset_id = {asset:String} AND (e.event_time, e.event_id) < ({time:DateTime}, {id:String})
                ORDER BY e.event_time DESC, e.event_id DESC LIMIT 2""";
        String plain = page.replace("LEFT JOIN", "JOIN") + " SETTINGS query_plan_read_in_order_through_join = false";
        assertThat(atCursor(page))
                .containsExactly("a0 2026-01-01 04:59:58 e17998 u1 {red,blue}", "a0 2026-01-01 04:59:56 e17996 u2 {}");
        assertThat(Long.parseLong(logged("read_rows"))).isLessThan(100);
        assertThat(atCursor(plain)).hasSize(2);
        assertThat(Long.parseLong(logged("read_rows"))).isGreaterThan(8000);
        assertThat(atCursor("EXPLAIN PLAN actions = 1 " + page).toString()).contains("ReadType: InReverseOrder");
        assertThat(atCursor("EXPLAIN PLAN actions = 1 " + plain).toString())
                .contains("query_plan_read_in_order_through_join is off")
                .doesNotContain("InReverseOrder");
        try (PreparedStatement tags = db.jdbc.prepareStatement(
                "SELECT user_id, groupArray(tag) FROM user_tags WHERE user_id IN {users:Array(String)} GROUP BY user_id")) {
            tags.setObject(1, new String[] {"u1", "u2"});
            assertThat(Db.rows(tags.executeQuery())).containsExactly("u1 {red,blue}");
        }
    }

    private List<String> atCursor(String sql) throws SQLException {
        try (PreparedStatement query = db.jdbc.prepareStatement(sql)) {
            query.setString(1, "a0");
            query.setObject(2, LocalDateTime.of(2026, 1, 1, 5, 0));
            query.setString(3, "e18000");
            return Db.rows(query.executeQuery());
        }
    }
}
