package io.topn.engine.storage.file;

import io.topn.memory.MappedFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A directory of the local file system. It writes through {@link RandomAccessFile} and forces through {@link
 * AsynchronousFileChannel}, because an interrupt closes neither.
 */
public final class LocalFolder implements Folder {
    private static final String LOCK_FILE = "lock";
    private static final String HELD_IN_THIS_JVM = "io.topn.open:";
    private static final boolean CAN_SYNC_DIRECTORIES =
            !System.getProperty("os.name", "").startsWith("Windows");

    private final Path directory;
    private @Nullable AsynchronousFileChannel lock;
    private boolean claimed;

    private LocalFolder(Path directory) {
        this.directory = directory;
    }

    /** Makes the directory if there is none. */
    public static LocalFolder open(Path path) throws IOException {
        Path directory = path.toAbsolutePath();
        Path existing = directory;
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!Files.isDirectory(existing)) {
            throw new IOException(existing + " is a file, and a database is a folder");
        }
        for (Path made = Files.createDirectories(directory);
                !made.equals(existing) && made.getParent() != null;
                made = made.getParent()) {
            syncDirectory(made.getParent());
        }
        return new LocalFolder(directory.toRealPath());
    }

    /** The real path, which is the same however the directory was reached. */
    @Override
    public String location() {
        return directory.toString();
    }

    /**
     * Under POSIX, closing any handle on a file gives up the process's lock on it, so this JVM must not open a lock file
     * that it holds. A system property tells that to copies of the driver in other class loaders too.
     */
    @Override
    public synchronized boolean tryLock() throws IOException {
        if (System.getProperties().putIfAbsent(HELD_IN_THIS_JVM + directory, "true") != null) {
            return false;
        }
        claimed = true;
        lock = AsynchronousFileChannel.open(
                directory.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldUnderAnotherPath) {
            return false;
        }
    }

    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> !name.equals(LOCK_FILE))
                    .toList();
        }
    }

    @Override
    public Output create(String name) throws IOException {
        delete(name);
        Path path = directory.resolve(name);
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
        try {
            return new LocalOutput(file, AsynchronousFileChannel.open(path, StandardOpenOption.WRITE));
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public Contents read(String name) throws IOException {
        MappedFile file = MappedFile.open(directory.resolve(name));
        return new Contents(file.bytes(), file::close);
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(directory.resolve(from), directory.resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(directory.resolve(name));
    }

    @Override
    public void sync() throws IOException {
        syncDirectory(directory);
    }

    @Override
    public synchronized void close() throws IOException {
        try {
            if (lock != null) {
                lock.close();
            }
        } finally {
            if (claimed) {
                claimed = false;
                System.clearProperty(HELD_IN_THIS_JVM + directory);
            }
        }
    }

    private static void syncDirectory(Path directory) throws IOException {
        if (CAN_SYNC_DIRECTORIES) {
            try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(directory, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    private record LocalOutput(RandomAccessFile file, AsynchronousFileChannel channel) implements Output {
        @Override
        public void write(long position, byte[] bytes, int from, int length) throws IOException {
            file.seek(position);
            file.write(bytes, from, length);
        }

        @Override
        public void sync() throws IOException {
            channel.force(false);
        }

        @Override
        public void close() throws IOException {
            try (channel) {
                file.close();
            }
        }
    }
}
