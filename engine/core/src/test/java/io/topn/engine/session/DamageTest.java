package io.topn.engine.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class DamageTest {
    private static SimulatedFolder killedAfterWorkload() {
        SimulatedFolder disk = new SimulatedFolder();
        try (Client client = Client.open(disk, Workload.OPTIONS)) {
            Workload.STEPS.forEach(step -> Workload.run(client, step));
            return disk.afterKill();
        }
    }

    private static SimulatedFolder flipped(SimulatedFolder disk, String file, int at) {
        SimulatedFolder damaged = disk.afterKill();
        byte[] bytes = damaged.bytes(file);
        bytes[at] ^= (byte) (1 << (at % 8));
        damaged.put(file, bytes);
        return damaged;
    }

    @Test
    void everyFlippedByteOfAClosedDatabaseIsAnErrorThatNamesTheFileAndNeverAWrongRow() {
        SimulatedFolder disk = killedAfterWorkload();
        List<String> right;
        try (Client client = Client.open(disk, Workload.OPTIONS)) {
            right = Workload.dump(client);
        }
        for (String file : disk.names()) {
            for (int at = 0; at < disk.bytes(file).length; at++) {
                SimulatedFolder damaged = flipped(disk, file, at);
                assertThatThrownBy(() -> {
                            try (Client client = Client.open(damaged, Workload.OPTIONS)) {
                                assertThat(Workload.dump(client)).isEqualTo(right);
                                client.run("CHECK DATABASE");
                            }
                        })
                        .as("byte %d of %s", at, file)
                        .isInstanceOfSatisfying(
                                TopNException.class, e -> assertThat(e.state()).isEqualTo(SqlState.DATA_CORRUPTED))
                        .hasMessageContaining(file);
                assertThat(damaged.openHandles()).isZero();
            }
        }
    }

    @Test
    void damageToTheLogIsAnErrorUnlessItLooksLikeATornTail() {
        SimulatedFolder disk = new SimulatedFolder();
        SimulatedFolder killed;
        try (Client client = Client.open(disk, "")) {
            client.run("CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (2)");
            killed = disk.afterKill();
        }
        List<String> outcomes = new ArrayList<>();
        for (int at = 0; at < 512; at++) {
            try (Client client = Client.open(flipped(killed, "1.log", at), "")) {
                outcomes.add(String.join(",", client.rows("SELECT a FROM t")));
            } catch (TopNException e) {
                assertThat(e).hasMessageContaining("1.log is damaged");
                outcomes.add("error");
            }
        }
        assertThat(outcomes).containsOnly("error", "1", "1,2");
        assertThat(outcomes.indexOf("1")).isGreaterThan(outcomes.lastIndexOf("error"));
    }

    @Test
    void aMissingOrShortenedFileIsNamed() throws IOException {
        SimulatedFolder disk = killedAfterWorkload();
        for (String file : disk.names()) {
            SimulatedFolder without = disk.afterKill();
            without.delete(file);
            assertThatThrownBy(() -> Client.open(without, ""))
                    .hasMessageContaining(file + " is damaged: it is missing");
            if (!file.endsWith(".log")) {
                without.put(file, Arrays.copyOf(disk.bytes(file), disk.bytes(file).length / 2));
                assertThatThrownBy(() -> Client.open(without, ""))
                        .hasMessageContaining(file)
                        .hasMessageContaining("damaged");
            }
        }
    }

    @Test
    void aNewerFormatIsRefusedByItsNumber() {
        SimulatedFolder disk = killedAfterWorkload();
        ByteBuffer manifest = ByteBuffer.wrap(disk.bytes("manifest"))
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(8, 7);
        CRC32C checksum = new CRC32C();
        checksum.update(manifest.array(), 0, manifest.limit() - 4);
        disk.put(
                "manifest",
                manifest.putInt(manifest.limit() - 4, (int) checksum.getValue()).array());
        assertThatThrownBy(() -> Client.open(disk, "")).hasMessageContaining("has format version 7");
    }

    @Test
    void checkDatabaseFindsDamageThatCameAfterTheFirstRead() {
        SimulatedFolder disk = killedAfterWorkload();
        try (Client client = Client.open(disk, "").run("CHECK DATABASE")) {
            String segment = disk.names().stream()
                    .filter(name -> name.endsWith(".seg"))
                    .findFirst()
                    .orElseThrow();
            disk.put(segment, flipped(disk, segment, 20).bytes(segment));
            assertThatThrownBy(() -> client.run("CHECK DATABASE")).hasMessageContaining(segment);
        }
    }
}
