package io.topn.memory.vector;

/** The physical forms of a value. Every SQL type maps to one, in a way that preserves its order. */
public enum Kind {
    LONG,
    DOUBLE,
    BYTES;

    public VectorBuilder builder(int expectedSize) {
        return switch (this) {
            case LONG -> new LongVector.Builder(expectedSize);
            case DOUBLE -> new DoubleVector.Builder(expectedSize);
            case BYTES -> new BytesVector.Builder(expectedSize);
        };
    }

    /** A vector that holds only NULLs. */
    public Vector nulls(int size) {
        VectorBuilder builder = builder(size);
        for (int i = 0; i < size; i++) {
            builder.addNull();
        }
        return builder.build();
    }
}
