package io.topn.engine.execute.aggregate;

import io.topn.memory.vector.Batch;
import io.topn.memory.vector.BatchBuilder;
import io.topn.memory.vector.Kind;
import io.topn.memory.vector.LongVector;
import io.topn.memory.vector.Order;
import io.topn.memory.vector.Vector;
import java.util.List;

/** Numbers distinct keys from 0, in order of arrival. NULLs are equal. Any number of threads may {@link #find} at once. */
public final class KeyTable {
    public static final int ABSENT = -1;

    private static final int FIRST_CAPACITY = 16;

    private final BatchBuilder builder;

    /** Open addressing. Each slot is two longs: a key's hash, then its number plus one. */
    private long[] slots = new long[2 * FIRST_CAPACITY];

    private Batch keys;
    private int size;

    /** The hash of one number is a bijection, so while no key is NULL, equal hashes mean equal keys. */
    private boolean hashIsKey;

    public KeyTable(List<Kind> kinds) {
        this.builder = new BatchBuilder(kinds, 0);
        this.keys = builder.build();
        this.hashIsKey = kinds.size() == 1 && kinds.get(0) != Kind.BYTES;
    }

    public static long[] hashes(Batch batch) {
        long[] hashes = new long[batch.size()];
        for (int i = 0; i < batch.width(); i++) {
            Vector column = batch.column(i);
            if (column instanceof LongVector longs && column.nulls() == null) {
                for (int row = 0; row < hashes.length; row++) {
                    hashes[row] = 31 * hashes[row] + Order.mix(longs.get(row));
                }
            } else {
                for (int row = 0; row < hashes.length; row++) {
                    hashes[row] = 31 * hashes[row] + Order.hash(column, row);
                }
            }
        }
        return hashes;
    }

    public int size() {
        return size;
    }

    /** Every key, at the row that is its number. */
    public Batch keys() {
        return keys;
    }

    public long retainedBytes() {
        return 8L * slots.length + builder.retainedBytes();
    }

    /** The number of each row's key, or {@link #ABSENT}. */
    public int[] find(Batch batch) {
        long[] hashes = hashes(batch);
        boolean trustsHash = hashIsKey && batch.column(0).nulls() == null;
        int[] numbers = new int[hashes.length];
        int mask = slots.length - 2;
        for (int row = 0; row < hashes.length; row++) {
            int slot = (int) hashes[row] & mask;
            while (slots[slot + 1] != 0
                    && !(slots[slot] == hashes[row]
                            && (trustsHash || same(keys, (int) slots[slot + 1] - 1, batch, row)))) {
                slot = (slot + 2) & mask;
            }
            numbers[row] = (int) slots[slot + 1] - 1;
        }
        return numbers;
    }

    /** The number of each row's key, adding those that are new. */
    public int[] add(Batch batch) {
        int[] numbers = new int[batch.size()];
        if (batch.width() == 0 && size > 0) {
            return numbers;
        }
        long[] hashes = hashes(batch);
        hashIsKey = hashIsKey && batch.column(0).nulls() == null;
        reserve(size + hashes.length);
        int known = size;
        int[] firstRows = new int[hashes.length];
        long[] table = slots;
        int mask = table.length - 2;
        // Loads that depend on nothing overlap, so this pass takes most cache misses off the next.
        for (int row = 0; row < hashes.length; row++) {
            int slot = (int) hashes[row] & mask;
            numbers[row] = (int) table[slot + 1] & (table[slot] == hashes[row] ? -1 : 0);
        }
        for (int row = 0; row < hashes.length; row++) {
            if (hashIsKey && numbers[row] != 0) {
                numbers[row]--;
                continue;
            }
            long hash = hashes[row];
            for (int slot = (int) hash & mask; ; slot = (slot + 2) & mask) {
                int number = (int) table[slot + 1] - 1;
                if (number == ABSENT) {
                    firstRows[size - known] = row;
                    numbers[row] = size++;
                    table[slot] = hash;
                    table[slot + 1] = size;
                    break;
                }
                if (table[slot] == hash
                        && (hashIsKey
                                || (number < known
                                        ? same(keys, number, batch, row)
                                        : same(batch, firstRows[number - known], batch, row)))) {
                    numbers[row] = number;
                    break;
                }
            }
        }
        if (size > known) {
            builder.addAll(batch.gather(firstRows, size - known));
            keys = builder.build();
        }
        return numbers;
    }

    /** Adds the keys, and returns the rows that brought a new one. */
    public Batch addAndKeepNew(Batch batch) {
        int known = size;
        int[] rows = add(batch);
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            if (rows[row] == known + count) {
                rows[count++] = row;
            }
        }
        return count == rows.length ? batch : batch.gather(rows, count);
    }

    public static boolean same(Batch a, int i, Batch b, int j) {
        for (int column = 0; column < a.width(); column++) {
            if (!Order.same(a.column(column), i, b.column(column), j)) {
                return false;
            }
        }
        return true;
    }

    /** Keeps the table under two thirds full with this many keys. */
    private void reserve(int count) {
        long[] old = slots;
        if (3L * count <= old.length) {
            return;
        }
        slots = new long[Math.toIntExact(Long.highestOneBit(3L * count) << 1)];
        int mask = slots.length - 2;
        for (int from = 0; from < old.length; from += 2) {
            if (old[from + 1] != 0) {
                int slot = (int) old[from] & mask;
                while (slots[slot + 1] != 0) {
                    slot = (slot + 2) & mask;
                }
                slots[slot] = old[from];
                slots[slot + 1] = old[from + 1];
            }
        }
    }
}
