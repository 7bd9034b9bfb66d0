package io.topn.engine.storage;

/** Tags one thread's reads with their purpose, and counts the bytes of column data that they decode. */
public final class Reads {
    public enum Phase {
        /** Finding rows: filters, sort terms and plain scans. */
        SELECT,
        /** Fetching the other columns of rows that were selected. */
        FETCH,
        /** Compaction, key checks and verification. */
        UPKEEP
    }

    private final Phase phase;
    private long bits;

    public Reads(Phase phase) {
        this.phase = phase;
    }

    public Phase phase() {
        return phase;
    }

    public void addBits(long count) {
        bits += count;
    }

    public void addBytes(long count) {
        bits += 8 * count;
    }

    public long bytes() {
        return (bits + 7) / 8;
    }
}
