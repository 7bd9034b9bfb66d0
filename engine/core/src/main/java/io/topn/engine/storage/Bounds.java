package io.topn.engine.storage;

import io.topn.memory.vector.Vector;

/**
 * Bounds on the values of consecutive blocks of rows: segments, granules or zones. They may be looser than the values.
 *
 * <p>The empty string has a flag of its own and is left out of {@code lower}, so that text columns in which it stands
 * for "none" still have a useful least value.
 *
 * @param lower for each block that has {@link #VALUES}, a value at or below all of them
 * @param upper for each such block, a value at or above all of them
 */
public record Bounds(Vector lower, Vector upper, byte[] flags) {
    public static final byte NULLS = 1;
    public static final byte EMPTY = 2;

    /** Values other than NULL and the empty string. */
    public static final byte VALUES = 4;

    public int size() {
        return flags.length;
    }

    /** Whether a block may hold any of what the flags name. */
    public boolean has(int block, int anyOf) {
        return (flags[block] & anyOf) != 0;
    }
}
