package io.topn.engine.storage.log;

import io.topn.engine.storage.file.FileErrors;
import io.topn.engine.storage.file.Folder;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The durable history of a database: the manifest's contents, then the records of its log. Not thread-safe.
 *
 * <p>A log takes records only from the process that made it, and only until a write to it fails. So after opening, and
 * after any failure, a checkpoint must come before the next record.
 */
public final class Journal implements Closeable {
    private static final String LOG_NAME = "[0-9]+\\.log";

    private final Folder folder;
    private long generation;
    private @Nullable Log log;
    private boolean closedCleanly;

    public Journal(Folder folder) {
        this.folder = folder;
    }

    /** Reads the history, and returns false if the folder has none. */
    public boolean replay(Consumer<byte[]> reader) throws IOException {
        List<String> files = folder.list();
        if (!files.contains(Manifest.FILE)) {
            if (files.stream().anyMatch(name -> name.matches(LOG_NAME) || name.endsWith(".seg"))) {
                throw FileErrors.damaged(folder, Manifest.FILE, "it is missing");
            }
            return false;
        }
        Manifest manifest = Manifest.read(folder);
        generation = manifest.generation();
        closedCleanly = !manifest.hasLog();
        reader.accept(manifest.contents());
        if (manifest.hasLog()) {
            if (!files.contains(Log.fileName(generation))) {
                throw FileErrors.damaged(folder, Log.fileName(generation), "it is missing");
            }
            Log.replay(folder, generation, reader);
        }
        return true;
    }

    /** Whether the manifest is the whole history. */
    public boolean isSettled() {
        return closedCleanly;
    }

    public boolean takesRecords() {
        return log != null;
    }

    public void append(byte[] record, boolean sync) throws IOException {
        Log current = Objects.requireNonNull(log);
        int start = current.size();
        try {
            current.append(record);
            if (sync) {
                current.sync();
            }
        } catch (IOException e) {
            log = null;
            try (current) {
                current.revokeFrom(start);
            } catch (IOException again) {
                e.addSuppressed(again);
            }
            throw e;
        }
    }

    /** Replaces the history by one record. Without a new log, nothing can be appended until the next checkpoint. */
    public void checkpoint(byte[] contents, boolean newLog) throws IOException {
        // Should this fail halfway, either manifest may be the one that survives, and so neither log can be trusted.
        close();
        closedCleanly = false;
        Log next = newLog ? new Log(folder, ++generation) : null;
        try {
            new Manifest(generation, newLog, contents).write(folder);
        } catch (IOException e) {
            if (next != null) {
                next.close();
            }
            throw e;
        }
        log = next;
        closedCleanly = !newLog;
        for (String name : folder.list()) {
            if (name.matches(LOG_NAME) && !(newLog && name.equals(Log.fileName(generation)))) {
                folder.delete(name);
            }
        }
    }

    /** Reads the files back and checks their checksums. */
    public void verify() throws IOException {
        new Journal(folder).replay(record -> {});
    }

    @Override
    public void close() throws IOException {
        Log closing = log;
        log = null;
        if (closing != null) {
            closing.close();
        }
    }
}
