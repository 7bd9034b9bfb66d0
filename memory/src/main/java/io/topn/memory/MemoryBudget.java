package io.topn.memory;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that one database may hold for queries, write buffers and in-memory tables. Thread-safe. */
public final class MemoryBudget {
    private final AtomicLong used = new AtomicLong();
    private volatile long limit;

    public MemoryBudget(long limit) {
        this.limit = limit;
    }

    public long limit() {
        return limit;
    }

    /** Lowering the limit takes nothing away: it refuses growth until enough has been released. */
    public void setLimit(long limit) {
        this.limit = limit;
    }

    public long used() {
        return used.get();
    }

    /** Opens an empty reservation. The purpose completes the sentence "out of memory for ...". */
    public Reservation reserve(String purpose) {
        return new Reservation(purpose);
    }

    /** One owner's share of the budget. Not thread-safe. */
    public final class Reservation implements AutoCloseable {
        private final String purpose;
        private long bytes;

        private Reservation(String purpose) {
            this.purpose = purpose;
        }

        public long bytes() {
            return bytes;
        }

        /** Sets the size, unless that would exceed the budget. For owners that can spill instead. */
        public boolean tryResize(long newBytes) {
            long growth = newBytes - bytes;
            if (used.addAndGet(growth) > limit && growth > 0) {
                used.addAndGet(-growth);
                return false;
            }
            bytes = newBytes;
            return true;
        }

        public void resize(long newBytes) {
            if (!tryResize(newBytes)) {
                throw new MemoryLimitException("out of memory for " + purpose + ": it needs " + newBytes
                        + " bytes, and " + (used() - bytes) + " of the " + limit + " allowed are in other use");
            }
        }

        @Override
        public void close() {
            resize(0);
        }
    }
}
