package io.topn.tck.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a host application may do to the database without harm to itself. */
@Timeout(120)
class GuestTest {
    private static final String ENDLESS = "SELECT max(a.i + b.i + c.i) FROM t a, t b, t c";

    @TempDir
    Path folder;

    private Db open() throws SQLException {
        return new Db(folder).run("CREATE TABLE IF NOT EXISTS t AS SELECT i FROM generate_series(1, 30000) g(i)");
    }

    private static List<String> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("topn-"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"cancel, 57014", "interrupt, 57014", "timeout, 57014", "close, 08003", "shutdown, 08003"})
    void aRunningStatementCanBeStoppedAndLeavesNoTrace(String way, String state) throws Exception {
        for (String sql : List.of(ENDLESS, "INSERT INTO t SELECT a.i FROM t a, t b, t c")) {
            try (Db db = open();
                    Db other = open();
                    Statement statement = db.jdbc.createStatement()) {
                db.run("SET statement_timeout = " + (way.equals("timeout") ? 200 : 0));
                FutureTask<String> outcome =
                        new FutureTask<>(() -> assertThrows(SQLException.class, () -> statement.execute(sql))
                                .getSQLState());
                Thread thread = new Thread(outcome);
                thread.start();
                while (thread.isAlive()) {
                    thread.join(200);
                    switch (way) {
                        case "cancel" -> statement.cancel();
                        case "interrupt" -> thread.interrupt();
                        case "close" -> db.close();
                        case "shutdown" -> open().run("SHUTDOWN").close();
                        default -> other.expect("SELECT count(*) FROM t", "30000");
                    }
                }
                assertThat(outcome.get()).isIn(state, "57014");
                assertThat(other.jdbc.isClosed()).isEqualTo(way.equals("shutdown"));
                try (Db later = open()) {
                    later.run("INSERT INTO t VALUES (0)", "DELETE FROM t WHERE i = 0")
                            .expect("SELECT count(*) FROM t", "30000");
                }
            }
        }
    }

    @Test
    void interruptsInTheMiddleOfCommitsHarmNoOtherConnection() throws Exception {
        try (Db db = new Db(folder + Db.TINY).run("CREATE TABLE u (i INT)");
                Db victim = db.another()) {
            FutureTask<Integer> acknowledged = new FutureTask<>(() -> {
                int count = 0;
                while (count < 150) {
                    try {
                        count += victim.update("INSERT INTO u VALUES (1), (1), (1), (1), (1)") / 5;
                    } catch (SQLException e) {
                        assertThat(e.getSQLState()).as(e.toString()).isEqualTo("57014");
                        Thread.interrupted();
                    }
                }
                return count;
            });
            Thread thread = new Thread(acknowledged);
            thread.start();
            while (thread.isAlive()) {
                thread.interrupt();
                db.run("INSERT INTO u VALUES (0)");
                thread.join(2);
            }
            db.expect("SELECT sum(i) FROM u", String.valueOf(5 * acknowledged.get()));
        }
    }

    @Test
    void aResultThatOutlivesItsDatabaseFailsRatherThanEnds() throws SQLException {
        Db db = open();
        ResultSet open = db.jdbc.createStatement().executeQuery("SELECT * FROM t a, t b");
        assertThat(open.next()).isTrue();
        open().run("SHUTDOWN");
        assertThatThrownBy(() -> Db.rows(open)).isInstanceOf(SQLException.class);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void repeatedOpeningAndClosingLeavesNoThreadFileOrMapping() throws Exception {
        List<String> before = ownThreads();
        for (int i = 0; i < 60; i++) {
            try (Db db = new Db(folder + Db.TINY)
                    .run(
                            "CREATE TABLE IF NOT EXISTS u (i INT) WITH (segment_rows = 4096)",
                            "INSERT INTO u VALUES (1), (2), (3)",
                            "INSERT INTO u VALUES (4), (5)")) {
                assertThat(db.run("BEGIN", "INSERT INTO u SELECT i FROM generate_series(1, 9) g(i)")
                                .jdbc
                                .createStatement()
                                .executeQuery("SELECT * FROM u")
                                .next())
                        .isTrue();
            }
        }
        assertThat(Files.readAllLines(Path.of("/proc/self/maps"))).noneMatch(line -> line.contains(folder.toString()));
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"));
                Stream<Path> files = Files.list(folder)) {
            assertThat(descriptors.map(GuestTest::target)).noneMatch(target -> target.contains(folder + "/"));
            assertThat(files.count()).isLessThan(20);
        }
        // A thread that has been told to end may take a moment to do so.
        for (int waited = 0; ownThreads().size() > before.size() && waited < 100; waited++) {
            Thread.sleep(10);
        }
        assertThat(ownThreads()).hasSizeLessThanOrEqualTo(before.size());
    }

    private static String target(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    @Test
    void aNamedMemoryDatabaseLivesUntilShutdownAndAPrivateOneIsPrivate() throws SQLException {
        new Db("mem:guest").run("CREATE TABLE t (i INT)").close();
        try (Db again = new Db("mem:guest");
                Db first = new Db("mem:").run("CREATE TABLE t (i INT)");
                Db second = first.another()) {
            again.expect("SHOW TABLES", "t");
            second.expect("SHOW TABLES");
            again.run("SHUTDOWN");
        }
        try (Db fresh = new Db("mem:guest")) {
            fresh.expect("SHOW TABLES");
            fresh.run("SHUTDOWN");
        }
    }

    @Test
    void aWrongUrlIsRefusedBeforeAnythingIsMade() throws IOException {
        assertThatThrownBy(() -> new Db(folder.resolve("new") + ";colour=red")).hasMessageContaining("colour");
        assertThat(folder.resolve("new")).doesNotExist();
        Path file = Files.writeString(folder.resolve("file"), "text");
        assertThatThrownBy(() -> new Db(file)).hasMessageContaining("is a file");
    }
}
