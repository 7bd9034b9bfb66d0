package io.topn.engine.storage.log;

import io.topn.engine.storage.file.FileErrors;
import io.topn.engine.storage.file.Folder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/**
 * A file of checksummed records. It is filled with zeros ahead of them, so that forcing a record to disk need not also
 * force a new file length.
 */
final class Log implements Closeable {
    /** Payload length, payload checksum, own offset, offset synced before this record, generation, header checksum. */
    private static final int HEADER_BYTES = 24;

    private static final int ALIGNMENT = 8;
    private static final int LEAST_GROWTH = 64 << 10;
    private static final int MOST_GROWTH = 1 << 20;
    private static final int MOST_BYTES = Integer.MAX_VALUE - 2 * MOST_GROWTH;

    private final Folder.Output file;
    private final long generation;
    private int end;
    private int synced;
    private int allocated;

    Log(Folder folder, long generation) throws IOException {
        this.file = folder.create(fileName(generation));
        this.generation = generation;
    }

    static String fileName(long generation) {
        return generation + ".log";
    }

    int size() {
        return end;
    }

    void append(byte[] payload) throws IOException {
        if ((long) end + payload.length > MOST_BYTES) {
            throw new IOException("the log would exceed 2 GiB");
        }
        ByteBuffer record = ByteBuffer.allocate(recordBytes(payload.length)).order(ByteOrder.LITTLE_ENDIAN);
        record.put(HEADER_BYTES, payload)
                .putInt(payload.length)
                .putInt(Checksum.of(record, HEADER_BYTES, payload.length));
        record.putInt(end).putInt(synced).putInt((int) generation).putInt(Checksum.of(record, 0, record.position()));
        int newEnd = end + record.capacity();
        if (newEnd > allocated && record.capacity() < LEAST_GROWTH) {
            int growth = Math.max(LEAST_GROWTH, Math.min(end, MOST_GROWTH));
            file.write(newEnd, new byte[growth], 0, growth);
            allocated = newEnd + growth;
        }
        file.write(end, record.array(), 0, record.capacity());
        end = newEnd;
    }

    void sync() throws IOException {
        if (synced < end) {
            file.sync();
            synced = end;
        }
    }

    /** Spoils whatever was written from this offset on, so that recovery will not take a failed commit for a good one. */
    void revokeFrom(int offset) throws IOException {
        file.write(offset, new byte[HEADER_BYTES], 0, HEADER_BYTES);
        file.sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /**
     * Hands over the records up to the first that is not whole. That one is a torn tail, unless a later record testifies
     * that it had been synced: then it was damaged afterwards.
     */
    static void replay(Folder folder, long generation, Consumer<byte[]> reader) throws IOException {
        try (Folder.Contents file = folder.read(fileName(generation))) {
            ByteBuffer bytes = file.bytes();
            int at = 0;
            while (isHeader(bytes, at, generation) && hasPayload(bytes, at)) {
                byte[] payload = new byte[bytes.getInt(at)];
                bytes.get(at + HEADER_BYTES, payload);
                reader.accept(payload);
                at += recordBytes(payload.length);
            }
            for (int later = at + ALIGNMENT; later < bytes.limit(); later += ALIGNMENT) {
                if (isHeader(bytes, later, generation) && bytes.getInt(later + 12) > at) {
                    throw FileErrors.damaged(
                            folder, fileName(generation), "the record at byte " + at + " does not match its checksum");
                }
            }
        }
    }

    private static boolean isHeader(ByteBuffer bytes, int at, long generation) {
        return at <= bytes.limit() - HEADER_BYTES
                && bytes.getInt(at + 8) == at
                && bytes.getInt(at + 16) == (int) generation
                && bytes.getInt(at + 20) == Checksum.of(bytes, at, 20);
    }

    private static boolean hasPayload(ByteBuffer bytes, int at) {
        int length = bytes.getInt(at);
        return length >= 0
                && length <= bytes.limit() - at - HEADER_BYTES
                && bytes.getInt(at + 4) == Checksum.of(bytes, at + HEADER_BYTES, length);
    }

    private static int recordBytes(int payloadBytes) {
        return (HEADER_BYTES + payloadBytes + ALIGNMENT - 1) & -ALIGNMENT;
    }
}
