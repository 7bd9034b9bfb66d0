package io.topn.tck.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConcurrencyTest extends TwoConnections {
    private static final int THREADS = 8;

    interface Turn {
        void take(Db db, Random random) throws Exception;
    }

    /** Eight writers take their turns, while an observer takes as many as it can. */
    private void race(int turns, Turn writer, Turn observer) throws Exception {
        AtomicInteger running = new AtomicInteger(THREADS);
        List<Db.Work> works = new ArrayList<>();
        for (int thread = 0; thread < THREADS; thread++) {
            Random random = new Random(thread);
            works.add(() -> {
                try (Db db = a.another().run("SET synchronous_commit = off", "SET lock_timeout = 0")) {
                    for (int turn = 0; turn < turns; turn++) {
                        writer.take(db, random);
                    }
                } finally {
                    running.decrementAndGet();
                }
            });
        }
        works.add(() -> {
            Random random = new Random(THREADS);
            do {
                observer.take(b, random);
            } while (running.get() > 0);
        });
        Db.together(works);
    }

    private static void retrying(Db db, String begin, Db.Work body) throws Exception {
        while (true) {
            try {
                db.run(begin);
                body.run();
                db.run("COMMIT");
                return;
            } catch (SQLException e) {
                assertThat(e.getSQLState()).as(e.toString()).startsWith("40");
                db.run("ROLLBACK");
            }
        }
    }

    static Stream<Arguments> modelsAndLevels() {
        return Stream.of(", PRIMARY KEY (id))", ") UNIQUE KEY(id)", ") UNIQUE KEY(id)" + Db.MERGE_ON_READ)
                .flatMap(model -> Stream.of("READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE")
                        .map(level -> Arguments.of(model, level)));
    }

    @ParameterizedTest
    @MethodSource("modelsAndLevels")
    void eightThreadsMovingMoneyKeepTheSum(String model, String level) throws Exception {
        a.run(
                "CREATE TABLE account (id INT, balance INT, moves INT" + model,
                "INSERT INTO account SELECT i, 100, 0 FROM generate_series(0, 19) g(i)");
        race(
                25,
                (db, random) -> retrying(db, "BEGIN ISOLATION LEVEL " + level, () -> {
                    int amount = random.nextInt(10);
                    int to = random.nextInt(20);
                    db.run("UPDATE account SET balance = balance - " + amount + ", moves = moves + 1 WHERE id = "
                            + random.nextInt(20));
                    String[] row = db.rows("SELECT balance, moves FROM account WHERE id = " + to + " FOR UPDATE")
                            .get(0)
                            .split(" ", -1);
                    String values =
                            "INSERT INTO account VALUES (" + to + ", " + row[0] + " + " + amount + ", " + row[1] + ")";
                    db.run(
                            model.contains("UNIQUE")
                                    ? values
                                    : values + " ON CONFLICT (id) DO UPDATE SET balance = excluded.balance");
                }),
                (db, random) -> db.run(random.nextInt(20) == 0 ? "OPTIMIZE TABLE account" : "SELECT 1")
                        .expect("SELECT count(*), sum(balance) FROM account", "20 2000"));
        reopen();
        a.expect("SELECT sum(balance), sum(moves) FROM account", "2000 " + THREADS * 25);
    }

    @ParameterizedTest
    @ValueSource(strings = {"READ COMMITTED", "SERIALIZABLE"})
    void incrementsAndUpsertsJustWorkUnderAutoCommit(String level) throws Exception {
        a.run("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (0, 0)");
        race(
                40,
                (db, random) -> db.run(
                        "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + level,
                        "UPDATE t SET n = n + 1 WHERE id = 0",
                        "INSERT INTO t VALUES (" + (1 + random.nextInt(9)) + ", 1), (" + (10 + random.nextInt(9))
                                + ", 1) ON CONFLICT (id) DO UPDATE SET n = t.n + 1"),
                (db, random) -> db.run("CHECKPOINT"));
        a.expect("SELECT sum(n) FROM t", String.valueOf(3 * 40 * THREADS));
    }

    @Test
    void serializableTransactionsNeverOverbook() throws Exception {
        a.run("CREATE TABLE booking (slot INT)");
        race(
                15,
                (db, random) -> retrying(db, "BEGIN ISOLATION LEVEL SERIALIZABLE", () -> {
                    int slot = random.nextInt(20);
                    if (db.number("SELECT count(*) FROM booking WHERE slot = " + slot) < 2) {
                        db.run("INSERT INTO booking VALUES (" + slot + ")");
                    }
                }),
                (db, random) -> db.expect("SELECT slot FROM booking GROUP BY slot HAVING count(*) > 2"));
        assertThat(a.number("SELECT count(*) FROM booking")).isBetween(30L, 40L);
    }

    @Test
    void workersThatSkipLockedJobsTakeEachOnce() throws Exception {
        a.run(
                "CREATE TABLE job (id INT PRIMARY KEY, taken INT)",
                "INSERT INTO job SELECT i, 0 FROM generate_series(1, 240) g(i)");
        race(
                30,
                (db, random) -> assertThat(
                                db.update(
                                        "UPDATE job SET taken = taken + 1 WHERE id = (SELECT id FROM job WHERE taken = 0 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)"))
                        .isLessThan(2),
                (db, random) -> db.expect("SELECT id FROM job WHERE taken > 1"));
        assertThat(a.number("SELECT sum(taken) FROM job")).isGreaterThan(240 - THREADS);
    }

    @Test
    void keysHoldWhileRowsAndDefinitionsChange() throws Exception {
        a.run(
                "CREATE TABLE p (id INT PRIMARY KEY)",
                "CREATE TABLE c (id INT UNIQUE, p INT REFERENCES p ON DELETE CASCADE ON UPDATE CASCADE)");
        race(
                120,
                (db, random) -> {
                    int key = random.nextInt(8);
                    try {
                        db.run(List.of(
                                        "INSERT INTO p VALUES (" + key + ")",
                                        "INSERT INTO c (id, p) VALUES (" + random.nextInt(30) + ", " + key + ")",
                                        "UPDATE c SET p = " + key + " WHERE id % 8 = " + random.nextInt(8),
                                        "DELETE FROM p WHERE id = " + key,
                                        "UPDATE p SET id = " + random.nextInt(8) + " WHERE id = " + key)
                                .get(random.nextInt(7) % 5));
                    } catch (SQLException e) {
                        assertThat(e.getSQLState()).as(e.toString()).isIn("23503", "23505");
                    }
                },
                (db, random) -> db.run(
                                "CHECK DATABASE",
                                "CREATE INDEX by_p ON c (p)",
                                "ALTER TABLE c ADD x INT",
                                "DROP INDEX by_p",
                                "ALTER TABLE c DROP x")
                        .expect("SELECT * FROM c WHERE p NOT IN (SELECT id FROM p)"));
    }

    @Test
    void keysetPagingUnderWritesMissesAndRepeatsNothing() throws Exception {
        a.run(
                "CREATE TABLE event (id BIGINT PRIMARY KEY, at INT, n INT) WITH (segment_rows = 128, buffer_rows = 16)",
                "CREATE INDEX ON event (at, id)",
                "INSERT INTO event SELECT i, i % 37, 0 FROM generate_series(1, 300) g(i)");
        List<String> lasting = a.rows("SELECT at, id FROM event ORDER BY at DESC, id DESC");
        AtomicInteger ids = new AtomicInteger(1000);
        race(
                80,
                (db, random) -> db.run(
                        "INSERT INTO event VALUES (" + ids.incrementAndGet() + ", " + random.nextInt(37) + ", 0)",
                        "UPDATE event SET n = n + 1 WHERE id = " + random.nextInt(300),
                        "DELETE FROM event WHERE id = " + (1000 + random.nextInt(ids.get() - 1000))),
                (db, random) -> {
                    List<String> seen = new ArrayList<>();
                    for (List<String> page = List.of("99 0"); !page.isEmpty(); seen.addAll(page)) {
                        page = db.rows("SELECT at, id FROM event WHERE (at, id) < ("
                                + page.get(page.size() - 1).replace(' ', ',') + ") ORDER BY at DESC, id DESC LIMIT 25");
                    }
                    assertThat(seen)
                            .doesNotHaveDuplicates()
                            .filteredOn(Set.copyOf(lasting)::contains)
                            .isEqualTo(lasting);
                });
    }

    @Test
    void aBackupTakenWhileWritersRunIsOneCommittedState() throws Exception {
        a.run("CREATE TABLE t (id SERIAL PRIMARY KEY, n INT)");
        AtomicInteger copies = new AtomicInteger();
        race(
                40,
                (db, random) ->
                        db.run("BEGIN", "INSERT INTO t (n) VALUES (5)", "INSERT INTO t (n) VALUES (-5)", "COMMIT"),
                (db, random) -> {
                    Path copy = folder.resolve("copy" + copies.incrementAndGet());
                    long before = db.number("SELECT count(*) FROM t");
                    db.run("BACKUP TO '" + copy + "'").fails("55000", "BACKUP TO '" + copy + "'");
                    try (Db restored = new Db(copy)) {
                        restored.run("INSERT INTO t (n) VALUES (0)", "CHECK DATABASE")
                                .expect("SELECT sum(n) FROM t HAVING count(*) > " + before, "0");
                    }
                });
    }
}
