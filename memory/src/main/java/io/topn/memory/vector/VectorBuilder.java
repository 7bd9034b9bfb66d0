package io.topn.memory.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects the values of one vector. */
public abstract sealed class VectorBuilder permits LongVector.Builder, DoubleVector.Builder, BytesVector.Builder {
    int size;
    boolean @Nullable [] nulls;

    public final int size() {
        return size;
    }

    /** Copies one value, or NULL, from a vector of the same kind. */
    public final void add(Vector from, int row) {
        if (from.isNull(row)) {
            addNull();
        } else {
            addValue(from, row);
        }
    }

    public final void addAll(Vector from) {
        reserve(from.size());
        int first = size;
        addSlots(from);
        for (int row = 0; from.nulls() != null && row < from.size(); row++) {
            if (from.isNull(row)) {
                setNull(first + row);
            }
        }
    }

    public final void addNull() {
        reserve(1);
        setNull(size++);
    }

    /** Turns a row that was already added into NULL. */
    public final void setNull(int row) {
        if (nulls == null) {
            nulls = new boolean[capacity()];
        }
        nulls[row] = true;
    }

    /** Makes room for this many more rows. */
    public final void reserve(int more) {
        if (size + more > capacity()) {
            int capacity = Math.max(size + more, capacity() * 2);
            grow(capacity);
            if (nulls != null) {
                nulls = Arrays.copyOf(nulls, capacity);
            }
        }
    }

    /** The rows so far, without copying. Later additions leave the result as it is. */
    public abstract Vector build();

    public abstract long retainedBytes();

    abstract void addValue(Vector from, int row);

    /** Adds a row for each of the vector's, NULL or not. There is room for them. */
    abstract void addSlots(Vector from);

    abstract int capacity();

    abstract void grow(int capacity);
}
