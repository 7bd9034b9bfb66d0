package io.topn.engine.execute.aggregate;

import io.topn.engine.expression.AggregateFunction;
import io.topn.memory.vector.Batch;
import io.topn.memory.vector.DoubleVector;
import io.topn.memory.vector.VectorBuilder;
import java.util.Arrays;

/** Variances and standard deviations, from each group's mean and squared distances to it, which do not cancel. */
final class Variance extends Accumulator {
    private final boolean sample;
    private final boolean root;
    private long[] counts = {};
    private double[] means = {};
    private double[] squares = {};

    Variance(AggregateFunction function) {
        this.sample = function == AggregateFunction.STDDEV_SAMP || function == AggregateFunction.VAR_SAMP;
        this.root = function == AggregateFunction.STDDEV_SAMP || function == AggregateFunction.STDDEV_POP;
    }

    @Override
    void grow(int newCapacity) {
        counts = Arrays.copyOf(counts, newCapacity);
        means = Arrays.copyOf(means, newCapacity);
        squares = Arrays.copyOf(squares, newCapacity);
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        DoubleVector values = (DoubleVector) arguments.column(0);
        for (int row = 0; row < values.size(); row++) {
            combine(groups[row], 1, values.get(row), 0);
        }
    }

    @Override
    public void merge(int group, Accumulator other, int otherGroup) {
        Variance from = (Variance) other;
        if (from.counts[otherGroup] > 0) {
            combine(group, from.counts[otherGroup], from.means[otherGroup], from.squares[otherGroup]);
        }
    }

    private void combine(int group, long count, double mean, double squared) {
        double distance = mean - means[group];
        double shift = distance * count / (counts[group] + count);
        squares[group] += squared + distance * counts[group] * shift;
        means[group] += shift;
        counts[group] += count;
    }

    @Override
    void appendResult(int group, VectorBuilder out) {
        long freedom = sample ? counts[group] - 1 : counts[group];
        if (freedom <= 0) {
            out.addNull();
        } else {
            double variance = squares[group] / freedom;
            ((DoubleVector.Builder) out).add(root ? Math.sqrt(variance) : variance);
        }
    }

    @Override
    long retainedBytes() {
        return 24L * counts.length;
    }
}
