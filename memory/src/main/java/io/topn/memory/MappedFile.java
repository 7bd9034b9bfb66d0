package io.topn.memory;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A whole file, mapped read-only and little-endian. Closing unmaps it at once, so that a deleted file gives its space
 * back; the owner must see to it that nobody reads the bytes from then on.
 */
public final class MappedFile implements AutoCloseable {
    /** From this release on, arenas are the way to unmap, and the older way prints a warning. */
    private static final int FIRST_JAVA_WITH_ARENAS = 22;

    private final ByteBuffer bytes;
    private final AutoCloseable unmapper;
    private final AtomicBoolean closed = new AtomicBoolean();

    private MappedFile(ByteBuffer bytes, AutoCloseable unmapper) {
        this.bytes = bytes;
        this.unmapper = unmapper;
    }

    public static MappedFile open(Path path) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                // An interrupt closes the channel. It is left for the caller to notice.
                interrupted |= Thread.interrupted();
                try {
                    return map(path);
                } catch (ClosedByInterruptException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static MappedFile map(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            return Runtime.version().feature() >= FIRST_JAVA_WITH_ARENAS
                    ? mapInArena(channel)
                    : mapWithCleaner(channel);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException("cannot map " + path, e);
        }
    }

    public ByteBuffer bytes() {
        return bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public void close() {
        try {
            if (!closed.getAndSet(true)) {
                unmapper.close();
            }
        } catch (Exception e) {
            System.getLogger("io.topn").log(System.Logger.Level.DEBUG, "a mapping is left to the garbage collector", e);
        }
    }

    private static MappedFile mapInArena(FileChannel channel) throws IOException, ReflectiveOperationException {
        Class<?> arenas = Class.forName("java.lang.foreign.Arena");
        Method map = FileChannel.class.getMethod("map", FileChannel.MapMode.class, long.class, long.class, arenas);
        AutoCloseable arena = (AutoCloseable) arenas.getMethod("ofShared").invoke(null);
        Object segment = map.invoke(channel, FileChannel.MapMode.READ_ONLY, 0L, channel.size(), arena);
        return new MappedFile(
                (ByteBuffer) map.getReturnType().getMethod("asByteBuffer").invoke(segment), arena);
    }

    private static MappedFile mapWithCleaner(FileChannel channel) throws IOException {
        ByteBuffer mapping = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
        return new MappedFile(mapping, () -> {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            unsafe.getMethod("invokeCleaner", ByteBuffer.class).invoke(instance.get(null), mapping);
        });
    }
}
