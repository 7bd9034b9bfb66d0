package io.topn.engine.storage.buffer;

import io.topn.memory.vector.Batch;
import io.topn.memory.vector.BytesVector;
import io.topn.memory.vector.DoubleVector;
import io.topn.memory.vector.LongVector;
import io.topn.memory.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Rows as bytes, in a write buffer and in the log alike. A row is its length (4 bytes), a bit for each column that is
 * NULL, an 8-byte slot for each column, then its byte strings. The slot of a byte string holds its offset in the row
 * in the high half and its length in the low half. All is little-endian.
 */
public final class RowFormat {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private RowFormat() {}

    public static byte[] encode(Batch rows) {
        int width = rows.width();
        int[] starts = new int[rows.size() + 1];
        int[] used = new int[rows.size()];
        Arrays.fill(used, slot(width, width));
        for (int row = 0; row < rows.size(); row++) {
            long end = (long) starts[row] + used[row];
            for (int column = 0; column < width; column++) {
                if (rows.column(column) instanceof BytesVector strings && !strings.isNull(row)) {
                    end += strings.length(row);
                }
            }
            starts[row + 1] = Math.toIntExact(end);
        }
        byte[] bytes = new byte[starts[rows.size()]];
        for (int row = 0; row < rows.size(); row++) {
            INT.set(bytes, starts[row], starts[row + 1] - starts[row]);
        }
        for (int column = 0; column < width; column++) {
            Vector values = rows.column(column);
            int slot = slot(width, column);
            for (int row = 0; row < rows.size(); row++) {
                int start = starts[row];
                if (values.isNull(row)) {
                    bytes[start + nullByte(column)] |= nullBit(column);
                } else if (values instanceof LongVector longs) {
                    LONG.set(bytes, start + slot, longs.get(row));
                } else if (values instanceof BytesVector strings) {
                    LONG.set(bytes, start + slot, (long) used[row] << 32 | strings.length(row));
                    System.arraycopy(strings.data(), strings.start(row), bytes, start + used[row], strings.length(row));
                    used[row] += strings.length(row);
                } else {
                    LONG.set(bytes, start + slot, Double.doubleToRawLongBits(((DoubleVector) values).get(row)));
                }
            }
        }
        return bytes;
    }

    /** The length of the row that starts here. */
    static int length(byte[] rows, int start) {
        return (int) INT.get(rows, start);
    }

    static int nullByte(int column) {
        return Integer.BYTES + column / Byte.SIZE;
    }

    static byte nullBit(int column) {
        return (byte) (1 << (column % Byte.SIZE));
    }

    static int slot(int width, int column) {
        return nullByte(width + Byte.SIZE - 1) + column * Long.BYTES;
    }
}
