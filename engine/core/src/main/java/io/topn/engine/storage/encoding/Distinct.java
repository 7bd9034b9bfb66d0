package io.topn.engine.storage.encoding;

import io.topn.memory.vector.Order;
import io.topn.memory.vector.Vector;
import java.util.Arrays;

/** Numbers the distinct non-null values of a vector, in order of first appearance. */
public final class Distinct {
    private final Vector all;
    private final int[] numbers;
    private final int[] firstRows;
    private final long[] hashes;
    private int count;

    public Distinct(Vector values) {
        all = values;
        numbers = new int[values.size()];
        firstRows = new int[values.size()];
        hashes = new long[values.size()];
        // Each slot holds a number plus one.
        int[] slots = new int[Integer.highestOneBit(values.size() + 1) * 4];
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                numbers[row] = findOrAdd(slots, row);
            }
        }
    }

    public int count() {
        return count;
    }

    /** Zero for a NULL. */
    public int numberOf(int row) {
        return numbers[row];
    }

    public Vector values() {
        return all.gather(firstRows, count);
    }

    long[] hashes() {
        return Arrays.copyOf(hashes, count);
    }

    private int findOrAdd(int[] slots, int row) {
        long hash = Order.hash(all, row);
        int mask = slots.length - 1;
        int slot = (int) hash & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            int number = slots[slot] - 1;
            if (hashes[number] == hash && Order.compare(all, row, all, firstRows[number]) == 0) {
                return number;
            }
        }
        firstRows[count] = row;
        hashes[count] = hash;
        slots[slot] = ++count;
        return count - 1;
    }
}
