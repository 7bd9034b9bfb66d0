package io.topn.engine.storage.file;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A flat set of named files. Thread-safe, and unharmed by interrupts.
 *
 * <p>After a crash, only this much is certain: what a file held when {@link Output#sync} returned, and which names
 * existed when {@link #sync} returned.
 */
public interface Folder extends Closeable {
    /** How messages name the folder. */
    String location();

    /** Claims the folder until it is closed. False if someone else has. */
    boolean tryLock() throws IOException;

    List<String> list() throws IOException;

    /** Makes an empty file, in place of any with that name. */
    Output create(String name) throws IOException;

    Contents read(String name) throws IOException;

    /** Atomically, replacing the target. */
    void rename(String from, String to) throws IOException;

    /** Does nothing if there is no such file. */
    void delete(String name) throws IOException;

    /** Makes the creations, renames and deletions so far durable. */
    void sync() throws IOException;

    /** A file being written, by one thread at a time. */
    interface Output extends Closeable {
        void write(long position, byte[] bytes, int from, int length) throws IOException;

        void sync() throws IOException;
    }

    /** The little-endian bytes of a file, which must not be touched once this is closed. */
    record Contents(ByteBuffer bytes, Runnable release) implements AutoCloseable {
        @Override
        public void close() {
            release.run();
        }
    }
}
