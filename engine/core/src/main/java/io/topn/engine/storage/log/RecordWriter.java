package io.topn.engine.storage.log;

import io.topn.memory.vector.BytesVector;
import io.topn.memory.vector.DoubleVector;
import io.topn.memory.vector.Kind;
import io.topn.memory.vector.LongVector;
import io.topn.memory.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Lays out the fields of a record, little-endian. {@link RecordReader} takes them back. */
public final class RecordWriter {
    static final List<Kind> KINDS = List.of(Kind.LONG, Kind.DOUBLE, Kind.BYTES);

    private ByteBuffer out = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);

    public RecordWriter tag(int value) {
        room(1).put((byte) value);
        return this;
    }

    public RecordWriter flag(boolean value) {
        return tag(value ? 1 : 0);
    }

    public RecordWriter kind(Kind kind) {
        return tag(KINDS.indexOf(kind));
    }

    public RecordWriter int32(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    public RecordWriter int64(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public RecordWriter bytes(byte[] value) {
        int32(value.length).room(value.length).put(value);
        return this;
    }

    public RecordWriter text(String value) {
        return bytes(value.getBytes(StandardCharsets.UTF_8));
    }

    /** By name, so that constants may be added and reordered. */
    public RecordWriter choice(Enum<?> value) {
        return text(value.name());
    }

    public RecordWriter bitmap(RoaringBitmap rows) {
        ByteBuffer bytes = ByteBuffer.allocate(rows.serializedSizeInBytes());
        rows.serialize(bytes);
        return bytes(bytes.array());
    }

    public RecordWriter scalar(Vector value) {
        kind(value.kind()).flag(!value.isNull(0));
        if (value.isNull(0)) {
            return this;
        }
        return switch (value.kind()) {
            case LONG -> int64(((LongVector) value).get(0));
            case DOUBLE -> int64(Double.doubleToRawLongBits(((DoubleVector) value).get(0)));
            case BYTES -> bytes(((BytesVector) value).get(0));
        };
    }

    public <T> RecordWriter list(Collection<T> values, Consumer<T> writer) {
        int32(values.size());
        values.forEach(writer);
        return this;
    }

    public <T> RecordWriter optional(@Nullable T value, Consumer<T> writer) {
        flag(value != null);
        if (value != null) {
            writer.accept(value);
        }
        return this;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(out.array(), out.position());
    }

    private ByteBuffer room(int bytes) {
        if (out.remaining() < bytes) {
            int capacity = Math.addExact(out.position(), Math.max(bytes + 256, out.position() / 2));
            out = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(out.flip());
        }
        return out;
    }
}
