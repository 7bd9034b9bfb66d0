package io.topn.engine.execute.spill;

import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import io.topn.memory.vector.Batch;
import io.topn.memory.vector.BytesVector;
import io.topn.memory.vector.DoubleVector;
import io.topn.memory.vector.Kind;
import io.topn.memory.vector.LongVector;
import io.topn.memory.vector.Vector;
import io.topn.memory.vector.VectorBuilder;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** A private temporary file of batches. It vanishes when it is closed or the process ends. */
final class SpillFile implements AutoCloseable {
    record Block(long offset, int length, int rows) {}

    private static final int NULL_LENGTH = -1;

    private final FileChannel channel;
    private long size;

    SpillFile() {
        try {
            channel = FileChannel.open(
                    Files.createTempFile("topn-", ".spill"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    long size() {
        return size;
    }

    /** The bytes that one row takes in a block. */
    static long bytes(Batch batch, int row) {
        long bytes = 0;
        for (int i = 0; i < batch.width(); i++) {
            bytes += batch.column(i) instanceof BytesVector values
                    ? Integer.BYTES + (values.isNull(row) ? 0 : values.length(row))
                    : 1 + Long.BYTES;
        }
        return bytes;
    }

    /** Writes the rows in {@code [from, to)}, which take {@code length} bytes. */
    Block write(Batch batch, int from, int to, int length) {
        ByteBuffer out = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < batch.width(); i++) {
            Vector column = batch.column(i);
            for (int row = from; row < to; row++) {
                if (!(column instanceof BytesVector values)) {
                    out.put((byte) (column.isNull(row) ? 1 : 0));
                    out.putLong(
                            column instanceof LongVector longs
                                    ? longs.get(row)
                                    : Double.doubleToRawLongBits(((DoubleVector) column).get(row)));
                } else if (values.isNull(row)) {
                    out.putInt(NULL_LENGTH);
                } else {
                    out.putInt(values.length(row)).put(values.data(), values.start(row), values.length(row));
                }
            }
        }
        Block block = new Block(size, length, to - from);
        try {
            for (out.flip(); out.hasRemaining(); ) {
                size += channel.write(out, size);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return block;
    }

    Batch read(Block block, List<Kind> kinds) {
        byte[] data = new byte[block.length()];
        ByteBuffer in = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
        try {
            while (in.hasRemaining()) {
                if (channel.read(in, block.offset() + in.position()) < 0) {
                    throw new EOFException("it ends too soon");
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
        in.flip();
        Vector[] columns = new Vector[kinds.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = kinds.get(i) == Kind.BYTES
                    ? readBytes(in, data, block.rows())
                    : readNumbers(in, kinds.get(i), block.rows());
        }
        return new Batch(block.rows(), columns);
    }

    private static Vector readBytes(ByteBuffer in, byte[] data, int rows) {
        int[] starts = new int[rows];
        int[] ends = new int[rows];
        boolean[] nulls = new boolean[rows];
        boolean anyNull = false;
        for (int row = 0; row < rows; row++) {
            int length = in.getInt();
            nulls[row] = length == NULL_LENGTH;
            anyNull |= nulls[row];
            starts[row] = in.position();
            ends[row] = starts[row] + Math.max(0, length);
            in.position(ends[row]);
        }
        return new BytesVector(data, starts, ends, anyNull ? nulls : null, rows);
    }

    private static Vector readNumbers(ByteBuffer in, Kind kind, int rows) {
        VectorBuilder out = kind.builder(rows);
        for (int row = 0; row < rows; row++) {
            boolean isNull = in.get() != 0;
            long bits = in.getLong();
            if (isNull) {
                out.addNull();
            } else if (out instanceof LongVector.Builder longs) {
                longs.add(bits);
            } else {
                ((DoubleVector.Builder) out).add(Double.longBitsToDouble(bits));
            }
        }
        return out.build();
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static TopNException failure(IOException cause) {
        return cause instanceof ClosedByInterruptException
                ? new TopNException(SqlState.QUERY_CANCELED, "the statement was interrupted", cause)
                : new TopNException(
                        SqlState.IO_ERROR,
                        "cannot use a temporary file in " + System.getProperty("java.io.tmpdir") + ": "
                                + cause.getMessage(),
                        cause);
    }
}
