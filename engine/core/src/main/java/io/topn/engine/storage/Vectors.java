package io.topn.engine.storage;

import io.topn.memory.vector.BytesVector;
import io.topn.memory.vector.LongVector;
import io.topn.memory.vector.Vector;
import io.topn.memory.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/** Copies and measures the values of vectors, whose own arrays may be larger or shared. */
public final class Vectors {
    private Vectors() {}

    public static long[] longs(Vector values) {
        return Arrays.copyOf(((LongVector) values).values(), values.size());
    }

    /** A copy of the values of at least one vector, in arrays of just their size. */
    public static Vector concat(List<Vector> pieces) {
        VectorBuilder all = pieces.get(0)
                .kind()
                .builder(pieces.stream().mapToInt(Vector::size).sum());
        if (all instanceof BytesVector.Builder strings) {
            strings.room(pieces.stream()
                    .mapToLong(piece -> stringBytes((BytesVector) piece))
                    .sum());
        }
        for (Vector piece : pieces) {
            if (all instanceof LongVector.Builder longs && piece.nulls() == null) {
                System.arraycopy(
                        ((LongVector) piece).values(),
                        0,
                        longs.extend(piece.size()),
                        longs.size() - piece.size(),
                        piece.size());
            } else {
                all.addAll(piece);
            }
        }
        return all.build();
    }

    public static long stringBytes(BytesVector strings) {
        long bytes = 0;
        for (int row = 0; row < strings.size(); row++) {
            bytes += strings.isNull(row) ? 0 : strings.length(row);
        }
        return bytes;
    }
}
