package io.topn.engine.profile;

/** A count for each metric. One thread adds to it; workers keep their own and hand them in at the end. */
public final class Counters {
    private static final int METRICS = Metric.values().length;

    private final long[] counts = new long[METRICS];

    @SuppressWarnings("EnumOrdinal") // An EnumMap would box every count.
    public void add(Metric metric, long amount) {
        counts[metric.ordinal()] += amount;
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(Metric metric) {
        return counts[metric.ordinal()];
    }

    /** Takes in a finished worker's counts. Several may do so at once. */
    public synchronized void addAll(Counters finished) {
        for (int i = 0; i < METRICS; i++) {
            counts[i] += finished.counts[i];
        }
    }
}
