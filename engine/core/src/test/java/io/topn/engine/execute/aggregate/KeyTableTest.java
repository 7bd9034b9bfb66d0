package io.topn.engine.execute.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.topn.memory.vector.Batch;
import io.topn.memory.vector.BytesVector;
import io.topn.memory.vector.Kind;
import io.topn.memory.vector.LongVector;
import io.topn.memory.vector.Order;
import io.topn.memory.vector.Vector;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeyTableTest {
    @Test
    void aNumberWithTheHashOfNullIsNotNull() {
        Vector nothing = Kind.LONG.nulls(1);
        Batch number = new Batch(1, LongVector.of(unmix(Order.hash(nothing, 0))));
        assertThat(KeyTable.hashes(number)).isEqualTo(KeyTable.hashes(new Batch(1, nothing)));

        KeyTable table = new KeyTable(List.of(Kind.LONG));
        assertThat(table.add(number)).containsExactly(0);
        assertThat(table.find(new Batch(1, nothing))).containsExactly(KeyTable.ABSENT);
        assertThat(table.add(new Batch(1, nothing))).containsExactly(1);
        assertThat(table.find(number)).containsExactly(0);
    }

    @Test
    void aShortTextWithTheHashOfALongOneIsNotIt() {
        Batch brief = new Batch(1, BytesVector.of("abc"));
        // The hash of 8 bytes is the mix of their word and a constant, which the hash of 8 zeros gives away.
        long constant = unmix(Order.hash(BytesVector.of(new byte[Long.BYTES]), 0));
        long word = unmix(KeyTable.hashes(brief)[0]) ^ constant;
        Batch longer = new Batch(
                1, BytesVector.of(ByteBuffer.allocate(Long.BYTES).putLong(word).array()));
        assertThat(KeyTable.hashes(longer)).isEqualTo(KeyTable.hashes(brief));

        KeyTable table = new KeyTable(List.of(Kind.BYTES));
        assertThat(table.add(brief)).containsExactly(0);
        assertThat(table.find(longer)).containsExactly(KeyTable.ABSENT);
        assertThat(table.add(longer)).containsExactly(1);
        assertThat(table.add(new Batch(1, BytesVector.of("abc\0")))).containsExactly(2);
        assertThat(table.find(brief)).containsExactly(0);
    }

    /** Keys of two columns, of which many share each hash, are numbered as a map would number them. */
    @Property(tries = 200)
    void keysThatCollideStayApart(@ForAll long seed) {
        Random random = new Random(seed);
        KeyTable table = new KeyTable(List.of(Kind.LONG, Kind.LONG));
        Map<List<Long>, Integer> numbers = new HashMap<>();
        for (int round = 0; round < 5; round++) {
            long[] first = random.longs(1 + random.nextInt(60), 0, 20).toArray();
            long[] second = Arrays.stream(first)
                    .map(value -> unmix(random.nextInt(4) - 31 * Order.mix(value)))
                    .toArray();
            Batch batch = new Batch(first.length, LongVector.of(first), LongVector.of(second));
            List<List<Long>> keys = IntStream.range(0, first.length)
                    .mapToObj(row -> List.of(first[row], second[row]))
                    .toList();
            assertThat(Arrays.stream(KeyTable.hashes(batch))).allMatch(hash -> hash >= 0 && hash < 4);

            assertThat(table.find(batch))
                    .isEqualTo(keys.stream()
                            .mapToInt(key -> numbers.getOrDefault(key, KeyTable.ABSENT))
                            .toArray());
            keys.forEach(key -> numbers.putIfAbsent(key, numbers.size()));
            assertThat(table.add(batch))
                    .isEqualTo(keys.stream().mapToInt(numbers::get).toArray());
        }
    }

    /** The inverse of {@link Order#mix}. */
    private static long unmix(long hash) {
        return unshift(
                unshift(unshift(hash, 31) * inverse(0x94D049BB133111EBL), 27) * inverse(0xBF58476D1CE4E5B9L), 30);
    }

    private static long unshift(long value, int shift) {
        return value ^ (value >>> shift) ^ (value >>> (2 * shift));
    }

    private static long inverse(long odd) {
        return BigInteger.valueOf(odd)
                .modInverse(BigInteger.ONE.shiftLeft(Long.SIZE))
                .longValue();
    }
}
