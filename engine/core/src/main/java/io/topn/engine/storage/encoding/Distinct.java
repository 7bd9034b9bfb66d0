package io.topn.engine.storage.encoding;

import io.topn.memory.vector.BytesVector;
import io.topn.memory.vector.Order;
import io.topn.memory.vector.Vector;
import java.util.Arrays;

/** Numbers the distinct non-null values of a vector, in order of first appearance. */
public final class Distinct {
    private static final int FIRST_CAPACITY = 256;

    /** Marks the key of a string that is too long to be its own key. No shorter one has this in its last byte. */
    private static final long HASHED = 0xFF;

    private final Vector all;
    private final int[] numbers;
    private int[] firstRows = new int[FIRST_CAPACITY];
    private long[] keys = new long[FIRST_CAPACITY];

    /** Each holds a number plus one. The table grows with the values found, so that it stays in the cache if they are few. */
    private int[] slots = new int[4 * FIRST_CAPACITY];

    private int count;

    public Distinct(Vector values) {
        all = values;
        numbers = new int[values.size()];
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                numbers[row] = findOrAdd(
                        row, values instanceof BytesVector texts ? key(texts, row) : Order.prefix(values, row));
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
        long[] hashes = new long[count];
        for (int number = 0; number < count; number++) {
            hashes[number] = Order.hash(all, firstRows[number]);
        }
        return hashes;
    }

    private static long key(BytesVector texts, int row) {
        return texts.length(row) < Long.BYTES
                ? Order.word(texts.data(), texts.start(row), texts.end(row)) | texts.length(row)
                : Order.hash(texts, row) | HASHED;
    }

    private int findOrAdd(int row, long key) {
        boolean exact = !(all instanceof BytesVector) || (key & HASHED) != HASHED;
        int slot = home(key);
        for (; slots[slot] != 0; slot = next(slot)) {
            int number = slots[slot] - 1;
            if (keys[number] == key && (exact || Order.compare(all, row, all, firstRows[number]) == 0)) {
                return number;
            }
        }
        firstRows[count] = row;
        keys[count] = key;
        slots[slot] = ++count;
        if (count == keys.length) {
            grow(row + 1);
        }
        return count - 1;
    }

    /** Makes room for as many values as the rows seen so far suggest. */
    private void grow(int seen) {
        int capacity = 2 * Integer.highestOneBit((int) ((long) count * all.size() / seen));
        firstRows = Arrays.copyOf(firstRows, capacity);
        keys = Arrays.copyOf(keys, capacity);
        slots = new int[2 * capacity];
        for (int number = 0; number < count; number++) {
            int slot = home(keys[number]);
            while (slots[slot] != 0) {
                slot = next(slot);
            }
            slots[slot] = number + 1;
        }
    }

    private int home(long key) {
        return (int) Order.mix(key) & (slots.length - 1);
    }

    private int next(int slot) {
        return (slot + 1) & (slots.length - 1);
    }
}
