package io.topn.fuzz;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Every random choice of one try, from one seed that a failure reports. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    static Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    long anyLong() {
        return random.nextLong();
    }

    boolean oneIn(int chances) {
        return below(chances) == 0;
    }

    <T> T pick(List<T> items) {
        return items.get(below(items.size()));
    }

    @SafeVarargs
    final <T> T of(T... items) {
        return items[below(items.length)];
    }

    /** Up to {@code count} different numbers below a bound. */
    List<Integer> some(int count, int bound) {
        return random.ints(0, bound)
                .distinct()
                .limit(Math.min(count, bound))
                .boxed()
                .toList();
    }
}
