package io.topn.tck.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionTest extends TwoConnections {
    @BeforeEach
    void createTable() throws SQLException {
        a.run(
                "CREATE TABLE t (id INT PRIMARY KEY, v TEXT)",
                "INSERT INTO t SELECT i, i % 5 FROM generate_series(1, 20) g(i)",
                "INSERT INTO t VALUES (21, NULL)");
    }

    private List<String> segmentFiles() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("db"))) {
            return files.map(Path::toString)
                    .filter(name -> name.endsWith(".seg"))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void addingDroppingAndRenamingColumnsRewritesNothing() throws Exception {
        List<String> before = segmentFiles();
        a.run(
                "ALTER TABLE t ADD n INT NOT NULL DEFAULT 3",
                "ALTER TABLE t ALTER n SET DEFAULT 4",
                "ALTER TABLE t DROP v",
                "ALTER TABLE t ADD v DATE",
                "ALTER TABLE t RENAME COLUMN n TO m");
        assertThat(segmentFiles()).isEqualTo(before);
        a.run("INSERT INTO t (id) VALUES (22)");
        reopen();
        a.expect("SELECT id, m, v FROM t ORDER BY m DESC, id DESC LIMIT 3", "22 4 NULL", "21 3 NULL", "20 3 NULL");
    }

    @Test
    void aDefaultThatDiffersForEachRowIsComputedForEach() throws SQLException {
        a.run("ALTER TABLE t ADD n SERIAL UNIQUE").expect("SELECT count(DISTINCT n), max(n) FROM t", "21 21");
    }

    @Test
    void aNewConstraintIsCheckedAgainstTheRowsThatExist() throws SQLException {
        a.fails("23502", "ALTER TABLE t ALTER v SET NOT NULL");
        a.fails("23502", "ALTER TABLE t ADD n INT NOT NULL");
        a.fails("23505", "ALTER TABLE t ADD UNIQUE (v)");
        a.fails("23514", "ALTER TABLE t ADD CHECK (id < 21)");
        a.fails("23503", "ALTER TABLE t ADD up INT DEFAULT 99 REFERENCES t");
        a.run("ALTER TABLE t ADD CONSTRAINT small CHECK (id < 22)").fails("23514", "INSERT INTO t VALUES (22, '')");
        a.run(
                        "ALTER TABLE t DROP CONSTRAINT small",
                        "ALTER TABLE t DROP CONSTRAINT t_pkey",
                        "INSERT INTO t VALUES (22, ''), (1, '')")
                .fails("23505", "ALTER TABLE t ADD PRIMARY KEY (id)");
    }

    @Test
    void aColumnChangesItsTypeOrLeavesTheSortKey() throws SQLException {
        a.run("BEGIN", "INSERT INTO t VALUES (100, 'x')", "ALTER TABLE t ALTER id TYPE BIGINT")
                .fails("22001", "ALTER TABLE t ALTER id TYPE VARCHAR(2)");
        a.run("ALTER TABLE t ALTER id TYPE TEXT", "INSERT INTO t VALUES ('0a', '')");
        b.run("OPTIMIZE TABLE t");
        a.run("COMMIT").expect("SELECT id FROM t ORDER BY id LIMIT 4", "0a", "1", "10", "100");
        a.run("ALTER TABLE t DROP id").expect("SELECT count(*), max(v) FROM t", "23 x");
    }

    @Test
    void anIndexServesPagesAndKeepsItsPromise() throws SQLException {
        String page = "SELECT id FROM t WHERE v = '1' ORDER BY id DESC LIMIT 2";
        a.run(
                "CREATE INDEX by_v ON t (v, id)",
                "CREATE INDEX IF NOT EXISTS by_v ON t (id)",
                "UPDATE t SET v = '1' WHERE id = 21");
        reopen();
        a.expect(page, "21", "16");
        assertThat(String.join("\n", a.rows("EXPLAIN " + page))).contains("InReverseOrder", "by_v");
        a.fails("42P07", "CREATE INDEX by_v ON t (v)");
        a.fails("23505", "CREATE UNIQUE INDEX ON t (v)");
        a.fails("2BP01", "DROP INDEX t_pkey");
        a.run("DROP INDEX by_v", "UPDATE t SET v = id", "CREATE UNIQUE INDEX by_v ON t (v DESC)")
                .fails("23505", "INSERT INTO t VALUES (99, '7')");
    }

    @Test
    void partitionsComeAndGoWithTheirRows() throws SQLException {
        a.run(
                """
                CREATE TABLE log (day DATE, host INT) DUPLICATE KEY(day)
                PARTITION BY RANGE (day) (PARTITION jan VALUES LESS THAN ("2026-02-01"), PARTITION feb VALUES LESS THAN ("2026-03-01"))
                DISTRIBUTED BY HASH(host) BUCKETS 3 PROPERTIES ("replication_num" = "1")""",
                "INSERT INTO log SELECT DATE '2026-01-01' + i, i FROM generate_series(0, 58) g(i)",
                "INSERT INTO log VALUES ('2026-01-05', 1), ('2026-02-05', 1)");
        assertThat(a.fails("23514", "INSERT INTO log VALUES ('2026-03-01', 1)"))
                .contains("no partition for (day)=(2026-03-01)");
        a.fails("42P16", "ALTER TABLE log ADD PARTITION mid VALUES LESS THAN ('2026-02-15')");
        a.run(
                "ALTER TABLE log ADD PARTITION rest VALUES LESS THAN MAXVALUE",
                "UPDATE log SET day = '2027-01-01' WHERE host = 0",
                "BEGIN",
                "ALTER TABLE log DROP PARTITION jan");
        b.run("OPTIMIZE TABLE log");
        a.run("COMMIT");
        reopen();
        a.expect("SELECT count(*), min(day), max(day) FROM log", "30 2026-02-01 2027-01-01");
        a.fails("23514", "INSERT INTO log VALUES ('2026-01-05', 1)");
    }

    @Test
    void schemasKeepTheirNamesApart() throws SQLException {
        a.fails("3F000", "CREATE TABLE app.t (x INT)");
        a.run("CREATE SCHEMA App", "SET SCHEMA 'app'", "CREATE TABLE t (x SERIAL, y INT)")
                .expect("INSERT INTO t (y) VALUES (0) RETURNING x", "1");
        b.expect("SELECT count(*) FROM t, APP.T u", "21");
        b.fails("2BP01", "DROP SCHEMA app");
        b.run("DROP SCHEMA app CASCADE", "CREATE SCHEMA app", "CREATE SEQUENCE app.t_x_seq")
                .fails("42P01", "SELECT * FROM app.t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nextval('\"it''s.q\"')",
                "NEXT VALUE FOR \"it's.q\"",
                "0 + \"it's.q\".nextval",
                "app.\"it's.q\".nextval",
                "NEXT VALUE FOR app.\"it's.q\""
            })
    void aDefaultKeepsItsSequenceWhoeverInsertsAndTheSequenceKeepsIt(String value) throws SQLException {
        a.run("CREATE SCHEMA app", "SET search_path = app")
                .fails("42P01", "CREATE TABLE u (n INT DEFAULT " + value + ")");
        a.run("CREATE SEQUENCE \"it's.q\"", "CREATE TABLE public.u (n INT DEFAULT " + value + ")");
        reopen();
        b.run("CREATE SEQUENCE \"it's.q\" START 50").expect("INSERT INTO u DEFAULT VALUES RETURNING n", "1");
        b.run("DROP SEQUENCE \"it's.q\"").fails("2BP01", "DROP SEQUENCE app.\"it's.q\"");
        b.run("DROP SCHEMA app CASCADE").expect("INSERT INTO u DEFAULT VALUES RETURNING n", "NULL");
    }

    @Test
    void theSequenceOfAnIdentityIsKeptByTheDefaultsThatShareIt() throws Exception {
        a.run("CREATE TABLE u (id SERIAL, x INT)", "BEGIN", "CREATE TABLE w (id INT DEFAULT nextval('u_id_seq'))");
        Future<String> drop = b.blocked("DROP TABLE u");
        a.run("COMMIT");
        assertThat(drop.get()).isEqualTo("2BP01");
        b.fails("2BP01", "ALTER TABLE u DROP id");
        b.run("ALTER TABLE u DROP id CASCADE").expect("INSERT INTO w DEFAULT VALUES RETURNING id", "NULL");
    }

    @Test
    void whatAViewReadsCannotChangeUnderIt() throws SQLException {
        a.run(
                "CREATE VIEW top AS SELECT id FROM t ORDER BY id DESC LIMIT 2",
                "CREATE VIEW best (n) AS SELECT max(id) FROM top",
                "CREATE VIEW everything AS SELECT * FROM t",
                "ALTER TABLE t ADD extra INT");
        reopen();
        a.expect("SELECT n FROM best", "21");
        a.expect("SELECT * FROM everything WHERE id = 1", "1 1");
        for (String sql : List.of(
                "DROP TABLE t",
                "DROP VIEW top",
                "ALTER TABLE t RENAME TO u",
                "ALTER TABLE t RENAME id TO n",
                "ALTER TABLE t DROP v")) {
            a.fails("2BP01", sql);
        }
        a.fails("42P19", "CREATE OR REPLACE VIEW top AS SELECT n AS id FROM best");
        assertThat(a.run("ALTER TABLE t DROP extra", "DROP TABLE t CASCADE").rows("SHOW TABLES"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            42P07 | CREATE TABLE T (x INT)
            42701 | CREATE TABLE u (x INT, X INT)
            42703 | CREATE TABLE u (x INT) ORDER BY (y)
            42P16 | CREATE TABLE u (x INT PRIMARY KEY, y INT PRIMARY KEY)
            22P02 | CREATE TABLE u (x INT DEFAULT 'abc')
            22023 | CREATE TABLE u (x TEXT GENERATED ALWAYS AS IDENTITY)
            22023 | CREATE TABLE u (x INT) WITH (segment_rows = 0)
            22023 | CREATE TABLE u (x INT) WITH (colour = 'red')
            0A001 | CREATE TABLE u (x INT) PROPERTIES ('replication_num' = '3')
            0A001 | CREATE TABLE u (x INT, y INT UNIQUE) UNIQUE KEY(x) PROPERTIES ('enable_unique_key_merge_on_write' = 'false')
            42P16 | CREATE TABLE u (x INT, y INT) UNIQUE KEY(x) PARTITION BY RANGE (y) ()
            22023 | CREATE SEQUENCE s INCREMENT 0
            42809 | DROP VIEW t
            42704 | ALTER TABLE t DROP CONSTRAINT missing
            42809 | ALTER TABLE t DROP PARTITION p
            42704 | SET no_such_setting = 1
            22023 | SET lock_timeout = 'soon'
            55P02 | SELECT 1 SETTINGS memory_limit = '1GB'
            """)
    void whatMakesNoSenseIsRefusedAndLeavesNothing(String state, String sql) throws SQLException {
        a.fails(state, sql);
        a.expect("SHOW TABLES", "t");
    }

    @Test
    void settingsBelongToAStatementASessionOrTheDatabase() throws SQLException {
        a.run(
                "SET lock_timeout = '2s'",
                "SET GLOBAL topn_filter_ratio = 0.25",
                "SET memory_limit = '1GB'",
                "CREATE TABLE u (x INT) SETTINGS buffer_rows = 9");
        a.expect("SHOW lock_timeout", "2000");
        a.expect("SHOW buffer_rows", "4");
        b.expect("SHOW lock_timeout", "10000");
        b.expect("SHOW topn_filter_ratio", "0.5");
        b.expect("SHOW memory_limit", "1073741824");
        try (Db later = a.another()) {
            later.expect("SHOW topn_filter_ratio", "0.25");
        }
        a.run("SET buffer_rows = 7", "RESET buffer_rows").expect("SHOW buffer_rows", "4");
        assertThat(a.run("RESET ALL").rows("SHOW ALL")).anyMatch(row -> row.startsWith("lock_timeout 10000"));
    }
}
