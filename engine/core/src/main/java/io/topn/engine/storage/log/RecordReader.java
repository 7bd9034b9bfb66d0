package io.topn.engine.storage.log;

import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import io.topn.memory.vector.BytesVector;
import io.topn.memory.vector.DoubleVector;
import io.topn.memory.vector.Kind;
import io.topn.memory.vector.LongVector;
import io.topn.memory.vector.Vector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Takes back what a {@link RecordWriter} laid out. The record's checksum has been verified. */
public final class RecordReader {
    private final ByteBuffer in;

    public RecordReader(byte[] record) {
        in = ByteBuffer.wrap(record).order(ByteOrder.LITTLE_ENDIAN);
    }

    public static TopNException unknown(String what) {
        return SqlState.FEATURE_NOT_SUPPORTED.error(
                "the database holds " + what + ", which this release of TopN does not know");
    }

    public int tag() {
        return in.get();
    }

    public boolean flag() {
        return tag() != 0;
    }

    public Kind kind() {
        return RecordWriter.KINDS.get(tag());
    }

    public int int32() {
        return in.getInt();
    }

    public long int64() {
        return in.getLong();
    }

    public byte[] bytes() {
        byte[] bytes = new byte[int32()];
        in.get(bytes);
        return bytes;
    }

    public String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    public <E extends Enum<E>> E choice(Class<E> kind) {
        String name = text();
        return Arrays.stream(kind.getEnumConstants())
                .filter(value -> value.name().equals(name))
                .findFirst()
                .orElseThrow(() -> unknown(name));
    }

    public RoaringBitmap bitmap() {
        RoaringBitmap rows = new RoaringBitmap();
        try {
            rows.deserialize(ByteBuffer.wrap(bytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    public Vector scalar() {
        Kind kind = kind();
        if (!flag()) {
            return kind.nulls(1);
        }
        return switch (kind) {
            case LONG -> LongVector.of(int64());
            case DOUBLE -> DoubleVector.of(Double.longBitsToDouble(int64()));
            case BYTES -> BytesVector.of(bytes());
        };
    }

    public <T> List<T> list(Supplier<T> reader) {
        List<T> values = new ArrayList<>();
        for (int left = int32(); left > 0; left--) {
            values.add(reader.get());
        }
        return List.copyOf(values);
    }

    public <T> @Nullable T optional(Supplier<T> reader) {
        return flag() ? reader.get() : null;
    }
}
