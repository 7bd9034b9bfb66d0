package io.topn.memory.vector;

import java.util.Arrays;
import java.util.List;

/** Copies rows into one batch, which then keeps none of their sources alive. */
public final class BatchBuilder {
    private final VectorBuilder[] columns;
    private int size;

    public BatchBuilder(List<Kind> kinds, int expectedSize) {
        columns = new VectorBuilder[kinds.size()];
        Arrays.setAll(columns, i -> kinds.get(i).builder(expectedSize));
    }

    public int size() {
        return size;
    }

    public void add(Batch from, int row) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].add(from.column(i), row);
        }
        size++;
    }

    public void addAll(Batch from) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].addAll(from.column(i));
        }
        size += from.size();
    }

    public long retainedBytes() {
        long bytes = 0;
        for (VectorBuilder column : columns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }

    /** The rows so far, without copying. Later additions leave the result as it is. */
    public Batch build() {
        Vector[] built = new Vector[columns.length];
        Arrays.setAll(built, i -> columns[i].build());
        return new Batch(size, built);
    }
}
