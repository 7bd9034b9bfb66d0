package io.topn.tck.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.topn.engine.storage.file.Folder;
import io.topn.engine.storage.file.LocalFolder;
import java.io.BufferedReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, killed without warning. {@code -Dtopn.kills=N} makes the run longer. */
class KillTest {
    private static final int WRITERS = 3;

    /** Commits until it is killed, and prints each commit that was acknowledged. */
    public static final class Child {
        public static void main(String[] arguments) throws Exception {
            Db.together(IntStream.range(0, WRITERS)
                    .<Db.Work>mapToObj(writer -> () -> {
                        Db db = new Db(arguments[0] + Db.TINY);
                        for (long n = db.number("SELECT n FROM head WHERE writer = " + writer) + 1; ; n++) {
                            db.run(
                                    "BEGIN",
                                    "INSERT INTO entry SELECT " + writer + ", " + n + ", i FROM generate_series(1, 1 + "
                                            + n + " % 7) g(i)",
                                    "INSERT INTO head VALUES (" + writer + ", " + n + ")",
                                    "COMMIT");
                            System.out.println(writer + " " + n);
                            if (n % 11 == 0) {
                                db.run(n % 2 == 0 ? "CHECKPOINT" : "OPTIMIZE TABLE entry");
                            }
                        }
                    })
                    .toList());
        }
    }

    private static ProcessBuilder child(Path folder) {
        return new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                folder.toString());
    }

    @Test
    void aRefusedCopyOfTheDriverLeavesTheFolderLocked(@TempDir Path folder) throws Exception {
        try (Db db = new Db(folder)) {
            try (Folder asAnotherCopySeesIt = LocalFolder.open(folder)) {
                assertThat(asAnotherCopySeesIt.tryLock()).isFalse();
            }
            Process child = child(folder).start();
            assertThat(child.getErrorStream()).asString(StandardCharsets.UTF_8).contains("in use by another process");
            assertThat(child.waitFor()).isNotZero();
            db.expect("SHOW TABLES");
        }
    }

    @Test
    void aKilledProcessLosesNoAcknowledgedCommitAndShowsNoPartialOne(@TempDir Path folder) throws Exception {
        new Db(folder + Db.TINY)
                .run(
                        "CREATE TABLE entry (writer INT, n BIGINT, i INT, PRIMARY KEY (writer, n, i)) WITH (segment_rows = 512)",
                        "CREATE TABLE head (writer INT, n BIGINT) UNIQUE KEY(writer)",
                        "INSERT INTO head SELECT i, 0 FROM generate_series(0, " + (WRITERS - 1) + ") g(i)")
                .close();
        Random random = new Random(1);
        long[] acknowledged = new long[WRITERS];
        for (int round = 0; round < Integer.getInteger("topn.kills", 4); round++) {
            Process child =
                    child(folder).redirectError(ProcessBuilder.Redirect.INHERIT).start();
            try (BufferedReader output = child.inputReader(StandardCharsets.UTF_8)) {
                int left = 2 + random.nextInt(150);
                for (String line = output.readLine(); line != null; line = output.readLine()) {
                    acknowledged[line.charAt(0) - '0'] = Math.max(
                            acknowledged[line.charAt(0) - '0'],
                            Long.parseLong(line.length() > 2 ? line.substring(2) : "0"));
                    if (--left == 0) {
                        assertThatThrownBy(() -> new Db(folder)).hasMessageContaining("in use by another process");
                        // Through the handle, which leaves the lines that are still in the pipe to be read.
                        child.toHandle().destroyForcibly();
                    }
                }
                assertThat(left).isNotPositive();
            } finally {
                child.destroyForcibly().waitFor();
            }
            try (Db db = new Db(folder).run("CHECK DATABASE")) {
                db.expect("SELECT writer, n FROM entry GROUP BY writer, n HAVING count(*) <> 1 + n % 7");
                for (int writer = 0; writer < WRITERS; writer++) {
                    long head = db.number("SELECT n FROM head WHERE writer = " + writer);
                    assertThat(head).isBetween(acknowledged[writer], acknowledged[writer] + 1);
                    db.expect(
                            "SELECT count(DISTINCT n), coalesce(max(n), 0) FROM entry WHERE writer = " + writer,
                            head + " " + head);
                    acknowledged[writer] = head;
                }
            }
        }
    }
}
