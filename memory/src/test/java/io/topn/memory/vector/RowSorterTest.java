package io.topn.memory.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RowSorterTest {
    @Property(tries = 400)
    void theWindowHoldsWhatAFullSortPutsThere(@ForAll long seed) {
        Random random = new Random(seed);
        int size = random.nextInt(random.nextBoolean() ? 40 : 3000);
        List<Vector> terms = Stream.generate(() -> values(random, size))
                .limit(random.nextInt(1, 4))
                .toList();
        List<SortOrder> orders = terms.stream()
                .map(term -> SortOrder.of(random.nextBoolean(), random.nextBoolean()))
                .toList();
        int to = random.nextInt(size + 1);
        int from = random.nextInt(to + 1);
        Comparator<Integer> byTerms = (a, b) -> IntStream.range(0, terms.size())
                .map(term -> orders.get(term).compare(terms.get(term), a, terms.get(term), b))
                .filter(order -> order != 0)
                .findFirst()
                .orElse(0);

        int[] sorted = RowSorter.sort(
                size, orders, (term, rows, count) -> terms.get(term).gather(rows, count), from, to);

        List<Integer> expected =
                IntStream.range(0, size).boxed().sorted(byTerms).toList();
        assertThat(Arrays.stream(sorted, from, to).boxed().toList()).isEqualTo(expected.subList(from, to));
        if (from < to) {
            assertThat(Arrays.stream(sorted, 0, to).boxed().collect(Collectors.toSet()))
                    .isEqualTo(Set.copyOf(expected.subList(0, to)));
        }
    }

    @Test
    void aLaterTermIsFetchedOnlyForTies() {
        List<Integer> fetched = new ArrayList<>();
        RowSorter.sort(
                4,
                List.of(SortOrder.ASC, SortOrder.ASC),
                (term, rows, count) -> {
                    fetched.add(count);
                    return LongVector.of(5, 7, 5, 1).gather(rows, count);
                },
                0,
                4);
        assertThat(fetched).containsExactly(4, 2);
    }

    @Test
    void nanIsGreatestAndZerosAreEqual() {
        Vector doubles = DoubleVector.of(Double.NaN, 0.0, Double.POSITIVE_INFINITY, -0.0, -1, Double.NEGATIVE_INFINITY);
        assertThat(RowSorter.sort(new Batch(6, doubles), List.of(SortOrder.ASC)))
                .containsExactly(5, 4, 1, 3, 2, 0);
        assertThat(Order.hash(doubles, 1)).isEqualTo(Order.hash(doubles, 3));
    }

    private static Vector values(Random random, int size) {
        VectorBuilder values = List.of(Kind.values()).get(random.nextInt(3)).builder(0);
        int shift = random.nextInt(64);
        while (values.size() < size) {
            long value = random.nextLong() >> shift;
            if (random.nextInt(10) == 0) {
                values.addNull();
            } else if (values instanceof LongVector.Builder longs) {
                longs.add(value);
            } else if (values instanceof DoubleVector.Builder doubles) {
                doubles.add(Double.longBitsToDouble(value << shift));
            } else {
                ((BytesVector.Builder) values).add("a shared prefix " + value + "\0".repeat(random.nextInt(3)));
            }
        }
        return values.build();
    }
}
