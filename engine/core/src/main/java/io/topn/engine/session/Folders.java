package io.topn.engine.session;

import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import io.topn.engine.setting.RemoteSettings;
import io.topn.engine.setting.Settings;
import io.topn.engine.storage.file.FileErrors;
import io.topn.engine.storage.file.Folder;
import io.topn.engine.storage.remote.ReaderFolder;
import io.topn.engine.storage.remote.WriterFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens the folder that an address means: a local one, one with its segments in a bucket, or a bucket alone. */
final class Folders {
    private Folders() {}

    /** Null for a database in memory. {@code local} is the folder at the address's path, if it has one. */
    static @Nullable Folder open(Address address, @Nullable Folder local) {
        Settings settings = Settings.DEFAULTS.with(address.settings());
        boolean inBucket = !settings.get(RemoteSettings.STORAGE).isEmpty();
        try {
            if (local == null && inBucket) {
                throw SqlState.CONNECTION_FAILED.error(
                        "the option storage needs a local folder for the log: write jdbc:topn:PATH;storage=s3://bucket/prefix");
            }
            if (local == null) {
                return address.isBucket() ? ReaderFolder.open(address.location(), settings) : null;
            }
            if (!inBucket && Files.exists(Path.of(local.location(), WriterFolder.CLAIM))) {
                throw SqlState.CONNECTION_FAILED.error(local.location()
                        + " keeps its segments in a bucket; name it with the option storage=s3://bucket/prefix");
            }
            return inBucket ? WriterFolder.open(local, settings) : local;
        } catch (IOException | InvalidPathException e) {
            throw cannotOpen(address, e);
        }
    }

    static TopNException cannotOpen(Address address, Exception cause) {
        String reason = cause instanceof IOException io ? FileErrors.reason(io) : cause.getMessage();
        return new TopNException(
                SqlState.CONNECTION_FAILED, "cannot open " + address.location() + ": " + reason, cause);
    }
}
