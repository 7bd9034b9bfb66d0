package io.topn.tck.shards;

import static org.assertj.core.api.Assertions.assertThat;

import io.topn.tck.write.Db;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Merge tables over stored ones. */
class MergeTest {
    private Db db;

    @BeforeEach
    void createDays() throws SQLException {
        db = new Db("mem:");
        for (int day = 10; day < 20; day++) {
            db.run(
                    "CREATE TABLE log_" + day + " (at BIGINT NOT NULL, score INT, note TEXT) ORDER BY (at)",
                    "INSERT INTO log_" + day + " SELECT " + day + "000 + n, " + (day * 7 % 10)
                            + "000 + n * 37 % 1000, 'n' || n FROM generate_series(0, 999) n",
                    "OPTIMIZE TABLE log_" + day);
        }
        db.run("CREATE TABLE logs (at BIGINT, score INT, note TEXT) ENGINE = Merge(currentDatabase(), '^LOG')");
    }

    @AfterEach
    void close() throws SQLException {
        db.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ORDER BY at DESC LIMIT 1 OFFSET 5 | log_19 19994",
                "ORDER BY score DESC LIMIT 1 | log_17 17027",
                "WHERE at < 13500 ORDER BY at DESC LIMIT 1 | log_13 13499",
                "WHERE _table = 'log_12' AND note = 'n7' | log_12 12007",
                "WHERE _table LIKE '%15%' ORDER BY score DESC LIMIT 1 | log_15 15027",
                "WHERE _table LIKE '%_14' ORDER BY score DESC LIMIT 1 | log_14 14027"
            })
    void aTableThatCannotWinOrMatchIsNotRead(String rest, String row) throws SQLException {
        String query = "SELECT _table, at FROM logs " + rest;
        db.expect(query, row);
        assertThat(String.join("\n", db.rows("EXPLAIN ANALYZE " + query)))
                .contains("ReadFromMerge of 10 tables", "NumSegmentTotal: 10", "NumSegmentFiltered: 9");
    }

    @Test
    void itFollowsItsTables() throws SQLException {
        db.run("SET enable_sql_cache = true");
        String newest = "SELECT * FROM logs ORDER BY at DESC LIMIT 1";
        db.expect(newest, "19999 3963 n999");
        db.run("BEGIN", "INSERT INTO log_10 VALUES (30000, 1, 'late')").expect(newest, "30000 1 late");
        db.run("ROLLBACK", "DELETE FROM log_19 WHERE at = 19999").expect(newest, "19998 3926 n998");
        db.run(
                        "CREATE TABLE log_20 (note VARCHAR(9), extra DATE, at INT)",
                        "INSERT INTO log_20 VALUES ('new', NULL, 20000)",
                        "ALTER TABLE log_20 ADD score SMALLINT DEFAULT 5")
                .expect(newest, "20000 5 new");
        db.run("DROP TABLE log_20, log_19").expect(newest, "18999 6963 n999");
        db.expect("SELECT count(*) FROM logs", "9000");
    }

    @Test
    void pagesOfTiedRowsNeitherRepeatNorDropOne() throws SQLException {
        db.run(
                "CREATE TABLE same_1 AS SELECT 1 AS k, n FROM generate_series(1, 5) n",
                "CREATE TABLE same_2 AS SELECT 1 AS k, n FROM generate_series(6, 9) n",
                "CREATE TABLE same (k INT, n INT) ENGINE = Merge(public, 'same')");
        List<String> paged = new ArrayList<>();
        for (int offset = 0; offset < 9; offset += 2) {
            paged.addAll(db.rows("SELECT n FROM same ORDER BY k LIMIT 2 OFFSET " + offset));
        }
        assertThat(paged).containsExactly("1", "2", "3", "4", "5", "6", "7", "8", "9");
    }

    @Test
    void aKeyOfEachTableIsNoKeyOfTheMerge() throws SQLException {
        for (String table : List.of("u_1", "u_2")) {
            db.run("CREATE TABLE " + table + " (id INT PRIMARY KEY)", "INSERT INTO " + table + " VALUES (1), (2)");
        }
        db.run("CREATE TABLE u (id INT) ENGINE = Merge(public, '^u_')");
        db.expect("SELECT id, _table FROM u WHERE id = 2 AND _table > 'u' ORDER BY id, _table DESC", "2 u_2", "2 u_1");
        db.expect("SELECT DISTINCT ON (id) id, _table FROM u ORDER BY id, _table DESC", "1 u_2", "2 u_2");
        db.expect(
                "SELECT a.id, b._table FROM u_1 a JOIN u b USING (id) ORDER BY 1 DESC, 2 LIMIT 3",
                "2 u_1",
                "2 u_2",
                "1 u_1");
    }

    @Test
    void mismatchedColumnsAndCyclesAreErrors() throws SQLException {
        db.run("CREATE TABLE log_x (at BIGINT, score TEXT, note TEXT)");
        assertThat(db.fails("42804", "SELECT * FROM logs")).contains("log_x", "\"score\" is text, not integer");
        db.run("ALTER TABLE log_x DROP score");
        assertThat(db.fails("42703", "SELECT * FROM logs")).contains("log_x", "no column \"score\"");
        db.run("CREATE TABLE a (n INT) ENGINE = Merge(public, '^b$')").expect("SELECT * FROM a");
        assertThat(db.fails("42P19", "CREATE TABLE b (n INT) ENGINE = Merge(public, '^a$')"))
                .contains("b -> a -> b");
        db.fails("2201B", "CREATE TABLE b (n INT) ENGINE = Merge(public, '(')");
        db.fails("3F000", "CREATE TABLE b (n INT) ENGINE = Merge(nowhere, 'a')");
    }
}
