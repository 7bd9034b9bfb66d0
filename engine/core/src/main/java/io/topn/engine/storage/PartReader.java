package io.topn.engine.storage;

import io.topn.memory.vector.Batch;
import io.topn.memory.vector.LongVector;
import io.topn.memory.vector.Vector;
import io.topn.memory.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/** Gathers columns at {@link Position}s, which may be in any order. */
public final class PartReader {
    private PartReader() {}

    public static Batch read(
            List<PartView> parts, List<StoredColumn> columns, long[] positions, int count, Reads reads) {
        int[] rows = new int[count];
        // Where each stretch of positions in one part ends; found once for all columns.
        int[] ends = new int[count];
        int stretches = 0;
        for (int i = 0; i < count; i++) {
            rows[i] = Position.row(positions[i]);
            if (i + 1 == count || Position.part(positions[i + 1]) != Position.part(positions[i])) {
                ends[stretches++] = i + 1;
            }
        }
        Vector[] vectors = new Vector[columns.size()];
        for (int c = 0; c < vectors.length; c++) {
            StoredColumn column = columns.get(c);
            if (column.equals(StoredColumn.POSITION)) {
                vectors[c] = new LongVector(Arrays.copyOf(positions, count), null, count);
                continue;
            }
            VectorBuilder values = column.kind().builder(count);
            for (int stretch = 0, from = 0; stretch < stretches; from = ends[stretch++]) {
                parts.get(Position.part(positions[from]))
                        .part()
                        .column(column)
                        .read(rows, from, ends[stretch], values, reads);
            }
            vectors[c] = values.build();
        }
        return new Batch(count, vectors);
    }

    /** The same for rows of one part, which is number {@code index} in its table version. */
    public static Batch read(Part part, int index, List<StoredColumn> columns, int[] rows, int count, Reads reads) {
        Vector[] vectors = new Vector[columns.size()];
        for (int c = 0; c < vectors.length; c++) {
            StoredColumn column = columns.get(c);
            vectors[c] = column.equals(StoredColumn.POSITION)
                    ? positions(index, rows, count)
                    : part.column(column).read(rows, count, reads);
        }
        return new Batch(count, vectors);
    }

    public static LongVector positions(int part, int[] rows, int count) {
        long[] positions = new long[count];
        for (int i = 0; i < count; i++) {
            positions[i] = Position.of(part, rows[i]);
        }
        return LongVector.of(positions);
    }
}
