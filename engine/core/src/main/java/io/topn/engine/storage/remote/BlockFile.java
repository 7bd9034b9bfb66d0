package io.topn.engine.storage.remote;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Blocks of objects in one local file of fixed slots, the least recently used giving way. Thread-safe.
 *
 * <p>Each slot holds its own key and checksum. So the index is rebuilt from the file on opening, nothing is ever synced,
 * and a slot that is torn or damaged is just a miss.
 */
final class BlockFile implements Closeable {
    static final int BLOCK_BYTES = 32 << 10;

    /** The checksum of the rest, the length, the object's key, the block's number. */
    private static final int HEADER_BYTES = 28;

    private static final int SLOT_BYTES = HEADER_BYTES + BLOCK_BYTES;

    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    record BlockId(UUID object, int block) {}

    /** Not a channel, which an interrupt would close for every thread. */
    private final RandomAccessFile file;

    private final int capacity;
    private final Map<BlockId, Integer> slots = new LinkedHashMap<>(16, 0.75f, true);
    private final Deque<Integer> free = new ArrayDeque<>();
    private int used;

    private BlockFile(RandomAccessFile file, long maxBytes) throws IOException {
        this.file = file;
        this.capacity = (int) Math.min(Integer.MAX_VALUE, maxBytes / SLOT_BYTES);
        this.used = (int) Math.min(capacity, (file.length() + SLOT_BYTES - 1) / SLOT_BYTES);
        file.setLength((long) used * SLOT_BYTES);
        byte[] header = new byte[HEADER_BYTES];
        for (int slot = 0; slot < used; slot++) {
            file.seek((long) slot * SLOT_BYTES);
            file.readFully(header);
            if (slots.putIfAbsent(keyIn(ByteBuffer.wrap(header)), slot) != null) {
                free.add(slot);
            }
        }
    }

    /** Takes the first file of the folder that nobody else has open, so that processes can share a folder. */
    static BlockFile open(Path folder, long maxBytes) throws IOException {
        try {
            Files.createDirectories(folder);
        } catch (FileAlreadyExistsException e) {
            throw new IOException("file_cache_path must be a folder, and " + folder + " is a file", e);
        }
        for (int number = 0; ; number++) {
            Path path = folder.toRealPath().resolve("blocks-" + number);
            // Closing a second handle on a file would give up this process's lock on it.
            if (OPEN.add(path)) {
                RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw") {
                    @Override
                    public void close() throws IOException {
                        super.close();
                        OPEN.remove(path);
                    }
                };
                if (file.getChannel().tryLock() != null) {
                    return new BlockFile(file, maxBytes);
                }
                file.close();
            }
        }
    }

    synchronized boolean contains(BlockId key) {
        return slots.containsKey(key);
    }

    /** Null if it is not there, whole. */
    synchronized @Nullable ByteBuffer get(BlockId key) {
        Integer slot = slots.get(key);
        if (slot == null) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.allocate(SLOT_BYTES);
        try {
            file.seek((long) slot * SLOT_BYTES);
            file.readFully(bytes.array());
            if (bytes.getInt(0) == checksum(bytes) && keyIn(bytes).equals(key)) {
                return bytes.slice(HEADER_BYTES, bytes.getInt(Integer.BYTES));
            }
        } catch (IOException e) {
            report(e);
        }
        remove(key);
        return null;
    }

    synchronized void remove(BlockId key) {
        Integer slot = slots.remove(key);
        if (slot != null) {
            free.add(slot);
        }
    }

    /** False if there is no room, or the disk fails: a query does not depend on its cache. */
    synchronized boolean put(BlockId key, ByteBuffer block) {
        if (capacity == 0 || slots.containsKey(key)) {
            return false;
        }
        if (free.isEmpty() && used == capacity) {
            remove(slots.keySet().iterator().next());
        }
        int slot = free.isEmpty() ? used++ : free.remove();
        ByteBuffer bytes = ByteBuffer.allocate(SLOT_BYTES).putInt(0).putInt(block.remaining());
        bytes.putLong(key.object().getMostSignificantBits())
                .putLong(key.object().getLeastSignificantBits())
                .putInt(key.block())
                .put(block.duplicate());
        try {
            file.seek((long) slot * SLOT_BYTES);
            file.write(bytes.putInt(0, checksum(bytes)).array());
            slots.put(key, slot);
            return true;
        } catch (IOException e) {
            report(e);
            free.add(slot);
            return false;
        }
    }

    @Override
    public synchronized void close() throws IOException {
        slots.clear();
        file.close();
    }

    private static BlockId keyIn(ByteBuffer slot) {
        return new BlockId(new UUID(slot.getLong(8), slot.getLong(16)), slot.getInt(24));
    }

    private static int checksum(ByteBuffer slot) {
        CRC32C checksum = new CRC32C();
        checksum.update(slot.slice(Integer.BYTES, SLOT_BYTES - Integer.BYTES));
        return (int) checksum.getValue();
    }

    private static void report(IOException failure) {
        System.getLogger("io.topn").log(System.Logger.Level.DEBUG, "the file cache failed", failure);
    }
}
