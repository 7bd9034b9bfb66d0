package io.topn.tck.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeTest extends TwoConnections {
    @Test
    void aFlushDuringCreateIndexDoesNotBringBackASupersededRow() throws SQLException {
        try (Db own = new Db("mem:reindexed");
                Db other = own.another()) {
            own.run(
                    "CREATE TABLE t (k INT NOT NULL, v TEXT) UNIQUE KEY (k)" + Db.MERGE_ON_READ,
                    "INSERT INTO t VALUES (1, 'old'), (2, 'kept')",
                    "OPTIMIZE TABLE t",
                    "INSERT INTO t VALUES (1, 'new')",
                    "BEGIN",
                    "CREATE INDEX ON t (v)");
            other.run("CHECKPOINT");
            own.run("COMMIT").expect("SELECT * FROM t ORDER BY k", "1 new", "2 kept");
        }
    }

    @Test
    void countsAreExactAndReturningShowsTheRowsAsWritten() throws SQLException {
        a.run("CREATE TABLE t (id INT PRIMARY KEY, n INT DEFAULT 7)");
        assertThat(a.update("INSERT INTO t (id) SELECT i FROM generate_series(1, 40) g(i)"))
                .isEqualTo(40);
        assertThat(a.update("UPDATE t SET id = id + 1")).isEqualTo(40);
        assertThat(a.update("UPDATE t SET n = n + 1 FROM generate_series(1, 3) g(i) WHERE id < 4"))
                .isEqualTo(2);
        assertThat(a.update("DELETE FROM t WHERE id > 1000")).isZero();
        assertThat(a.update("INSERT INTO t SELECT id + 100, n FROM t")).isEqualTo(40);
        a.expect("UPDATE t SET n = n * 2 WHERE id = 2 RETURNING id, n + 1", "2 17");
        a.expect("DELETE FROM t WHERE id = 3 RETURNING *", "3 8");
        a.expect("INSERT INTO t VALUES (0, DEFAULT) RETURNING n", "7");
    }

    @Test
    void onConflictSkipsOrUpdates() throws SQLException {
        a.run(
                "CREATE TABLE t (id INT PRIMARY KEY, code TEXT UNIQUE, n INT)",
                "INSERT INTO t VALUES (1, 'a', 1), (2, NULL, 1)");
        a.expect(
                "INSERT INTO t VALUES (1, 'b', 0), (3, 'a', 0), (3, 'b', 0), (4, 'b', 0), (5, NULL, 0), (6, NULL, 0) ON CONFLICT DO NOTHING RETURNING id, code",
                "3 b",
                "5 NULL",
                "6 NULL");
        a.fails("23505", "INSERT INTO t VALUES (9, 'a', 0) ON CONFLICT (id) DO NOTHING");
        a.expect(
                "INSERT INTO t VALUES (7, 'c', 5), (1, 'x', 5), (3, 'y', 5) ON CONFLICT (id) DO UPDATE SET n = t.n + excluded.n WHERE t.n > 0 RETURNING *",
                "7 c 5",
                "1 a 6");
        a.fails("21000", "INSERT INTO t VALUES (8, 'p', 0), (8, 'q', 0) ON CONFLICT (id) DO UPDATE SET n = 0");
        a.fails("23505", "INSERT INTO t VALUES (1, 'z', 0) ON CONFLICT (id) DO UPDATE SET code = 'b'");
    }

    @Test
    void rowConstraintsNameWhatWasBroken() throws SQLException {
        a.run(
                "CREATE TABLE t (a INT, b INT, v TEXT NOT NULL, CONSTRAINT ordered CHECK (t.a < b), UNIQUE (a, b))",
                "INSERT INTO t VALUES (1, 2, ''), (1, NULL, ''), (1, NULL, '')");
        assertThat(a.fails("23502", "UPDATE t SET v = NULL")).contains("\"v\"");
        assertThat(a.fails("23514", "INSERT INTO t VALUES (3, 2, '')")).contains("ordered", "(a, b)=(3, 2)");
        assertThat(a.fails("23505", "UPDATE t SET b = 2")).contains("t_a_b_key", "(a, b)=(1, 2)");
        a.run("ALTER TABLE t RENAME a TO z", "ALTER TABLE t RENAME TO u");
        reopen();
        a.fails("23514", "UPDATE u SET z = 5");
    }

    @Test
    void identitiesAndSequencesNeverRepeatAcrossRollbackOrReopening() throws SQLException {
        a.run(
                "CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 10 INCREMENT BY 5), s SERIAL, v TEXT)",
                "CREATE SEQUENCE q MAXVALUE 3",
                "CREATE SEQUENCE c INCREMENT -1 MINVALUE 1 MAXVALUE 2 CYCLE");
        a.expect("INSERT INTO t (v) VALUES ('a'), ('b') RETURNING id, s", "10 1", "15 2");
        a.fails("428C9", "INSERT INTO t (id) VALUES (1)");
        a.fails("55000", "SELECT currval('q')");
        a.expect("SELECT nextval('q'), currval('q')", "1 1");
        a.expect("SELECT nextval('c') FROM generate_series(1, 3)", "2", "1", "2");
        a.run("BEGIN", "INSERT INTO t (v) VALUES ('lost')", "ROLLBACK");
        reopen();
        a.expect("INSERT INTO t (v) VALUES ('c') RETURNING id", "25");
        a.expect("SELECT nextval('public.q'), setval('q', 3)", "2 3");
        a.fails("2200H", "SELECT nextval('q')");
        a.run("ALTER SEQUENCE q RESTART WITH 2", "TRUNCATE t RESTART IDENTITY")
                .expect("INSERT INTO t (v) VALUES (nextval('q')) RETURNING *", "10 1 2");
        a.fails("2BP01", "DROP SEQUENCE t_id_seq");
        a.run("DROP TABLE t").fails("42P01", "SELECT nextval('t_id_seq')");
    }

    @Test
    void aBatchReportsTheRowAtFaultAndKeepsThoseBeforeIt() throws SQLException {
        a.run("CREATE TABLE t (id INT PRIMARY KEY, n INT)");
        try (PreparedStatement insert = a.jdbc.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
            for (int id : new int[] {1, 2, 3, 2, 5}) {
                insert.setInt(1, id);
                insert.setObject(2, id == 1 ? null : id == 2 ? (Object) 20 : "30");
                insert.addBatch();
            }
            BatchUpdateException failure = assertThrows(BatchUpdateException.class, insert::executeBatch);
            assertThat(failure.getUpdateCounts()).containsExactly(1, 1, 1);
            assertThat(failure.getSQLState()).isEqualTo("23505");
        }
        b.expect("SELECT * FROM t ORDER BY id", "1 NULL", "2 20", "3 30");
    }

    @Test
    void aBatchGivesTheKeysOfAllItsRows() throws SQLException {
        a.run("CREATE TABLE t (id SERIAL PRIMARY KEY, v TEXT)");
        try (PreparedStatement insert =
                a.jdbc.prepareStatement("INSERT INTO t (v) VALUES (upper(?))", Statement.RETURN_GENERATED_KEYS)) {
            for (String value : List.of("x", "y", "z")) {
                insert.setString(1, value);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(1, 1, 1);
            assertThat(Db.rows(insert.getGeneratedKeys())).containsExactly("1", "2", "3");
        }
        b.expect("SELECT v FROM t ORDER BY id", "X", "Y", "Z");
    }

    @Test
    void foreignKeysRestrictCascadeAndSetNull() throws SQLException {
        a.run(
                "CREATE TABLE p (id INT PRIMARY KEY)",
                "INSERT INTO p VALUES (0), (1), (2), (3), (4)",
                "CREATE TABLE c (id INT PRIMARY KEY, p BIGINT REFERENCES p ON DELETE CASCADE ON UPDATE CASCADE)",
                "INSERT INTO c VALUES (10, 1), (20, 2), (30, NULL)",
                "CREATE TABLE g (c INT REFERENCES c ON DELETE SET NULL, d INT DEFAULT 0 REFERENCES p ON DELETE SET DEFAULT, r INT REFERENCES p)",
                "INSERT INTO g VALUES (10, 4, 3)");
        assertThat(a.fails("23503", "INSERT INTO c VALUES (40, 9)")).contains("c_p_fkey", "(p)=(9)");
        a.fails("23503", "UPDATE c SET p = 9");
        a.fails("23503", "DELETE FROM p WHERE id = 3");
        a.fails("23503", "UPDATE p SET id = 7 WHERE id = 3");
        assertThat(a.update("DELETE FROM p WHERE id IN (1, 4)")).isEqualTo(2);
        a.run("UPDATE p SET id = 8 WHERE id = 2").expect("SELECT * FROM c ORDER BY id", "20 8", "30 NULL");
        a.expect("SELECT * FROM g", "NULL 0 3");
        a.fails("23503", "DELETE FROM p WHERE id = 0");
        a.fails("2BP01", "TRUNCATE p");
        a.fails("2BP01", "DROP TABLE p");
        a.fails("2BP01", "ALTER TABLE p DROP CONSTRAINT p_pkey");
        a.fails("42830", "CREATE TABLE x (p INT REFERENCES c (p))");
        a.fails("42804", "CREATE TABLE x (p TEXT REFERENCES p)");
        a.run("TRUNCATE p CASCADE", "DROP TABLE p CASCADE", "INSERT INTO c VALUES (1, 99)")
                .expect("SELECT count(*) FROM g", "0");
    }

    @Test
    void aTableMayReferToItselfAndCascadeDownALongChain() throws SQLException {
        a.run(
                "CREATE TABLE n (id INT PRIMARY KEY, up INT REFERENCES n ON DELETE CASCADE) WITH (segment_rows = 4096, granule_rows = 256)",
                "CREATE INDEX ON n (up)",
                "INSERT INTO n SELECT i, nullif(i + 1, 5001) FROM generate_series(1, 5000) g(i)");
        assertThat(a.update("DELETE FROM n WHERE id = 4999")).isEqualTo(1);
        a.expect("SELECT id FROM n", "5000");
    }

    @Test
    void aParentAndANewChildWaitForEachOther() throws Exception {
        a.run(
                "CREATE TABLE p (id INT PRIMARY KEY, v INT)",
                "CREATE TABLE c (p INT REFERENCES p ON DELETE CASCADE)",
                "INSERT INTO p VALUES (1, 0), (2, 0)",
                "BEGIN",
                "INSERT INTO c VALUES (1)");
        b.run("UPDATE p SET v = 1", "INSERT INTO c VALUES (1)");
        Future<String> delete = b.blocked("DELETE FROM p WHERE id = 1");
        a.run("COMMIT");
        assertThat(delete.get()).isEqualTo("1");
        a.run("BEGIN", "DELETE FROM p");
        Future<String> insert = b.blocked("INSERT INTO c VALUES (2)");
        a.run("COMMIT");
        assertThat(insert.get()).isEqualTo("23503");
        a.expect("SELECT count(*) FROM c", "0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", Db.MERGE_ON_READ})
    void aUniqueKeyTableShowsOnlyTheLatestRowOfEachKey(String model) throws SQLException {
        a.run(
                "CREATE TABLE t (k INT, score INT) UNIQUE KEY(k)" + model,
                "INSERT INTO t SELECT i, i FROM generate_series(1, 40) g(i)");
        assertThat(a.update("INSERT INTO t VALUES (40, 100), (40, 0), (NULL, 99)"))
                .isEqualTo(3);
        a.run("INSERT INTO t VALUES (NULL, 1)").expect("SELECT k FROM t ORDER BY score DESC LIMIT 2", "39", "38");
        a.run(
                "BEGIN",
                "INSERT INTO t VALUES (39, 50)",
                "DELETE FROM t WHERE score = 50",
                "UPDATE t SET score = 70 WHERE k = 40",
                "COMMIT");
        a.fails("23505", "UPDATE t SET k = 1 WHERE k = 40");
        for (String upkeep : List.of("SELECT 1", "CHECKPOINT", "OPTIMIZE TABLE t")) {
            a.run(upkeep).expect("SELECT * FROM t ORDER BY score DESC LIMIT 2", "40 70", "38 38");
            reopen();
            a.expect("SELECT count(*) FROM t", "40");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", Db.MERGE_ON_READ})
    void anUpdateThatWaitsForAReplacingInsertAppliesToTheNewRow(String model) throws Exception {
        a.run(
                "CREATE TABLE t (k INT, n INT) UNIQUE KEY(k)" + model,
                "INSERT INTO t VALUES (1, 1)",
                "BEGIN",
                "INSERT INTO t VALUES (1, 10)");
        Future<String> update = b.blocked("UPDATE t SET n = n + 1");
        a.run("COMMIT");
        assertThat(update.get()).isEqualTo("1");
        a.expect("SELECT * FROM t", "1 11");
    }

    @Test
    void rowsKeepTheirTabletAddressThroughUpdatesAndCompaction() throws SQLException {
        a.run(
                "CREATE TABLE t (k INT) ORDER BY (k)",
                "INSERT INTO t SELECT 100 - i FROM generate_series(0, 49) g(i)",
                "UPDATE t SET k = -k",
                "OPTIMIZE TABLE t");
        reopen();
        a.run("INSERT INTO t VALUES (5)")
                .expect(
                        "SELECT k, $tablet_row_number FROM t WHERE $tablet_id = 0 AND $tablet_row_number IN (7, 50) ORDER BY k",
                        "-93 7",
                        "5 50");
    }

    @Test
    void aStatementWithVeryManyKeysStillFindsTheOneDuplicate() throws SQLException {
        a.run("CREATE TABLE t (id BIGINT PRIMARY KEY) WITH (segment_rows = 65536, granule_rows = 8192)");
        assertThat(a.fails("23505", "INSERT INTO t SELECT i % 300000 FROM generate_series(1, 300001) g(i)"))
                .contains("(id)=(1)");
        assertThat(b.update("INSERT INTO t VALUES (1)")).isEqualTo(1);
    }
}
