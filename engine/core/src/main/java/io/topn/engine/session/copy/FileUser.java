package io.topn.engine.session.copy;

import io.topn.engine.setting.Settings;
import java.time.ZoneId;
import java.util.function.DoubleConsumer;

/**
 * The statement on whose behalf a file is read.
 *
 * @param cancellation throws if the statement must stop
 * @param progress takes the share of the file that has been read
 */
public record FileUser(Settings settings, long memoryLimit, Runnable cancellation, DoubleConsumer progress) {
    void checkCancelled() {
        cancellation.run();
    }

    void reach(double share) {
        progress.accept(share);
    }

    ZoneId zone() {
        return settings.get(Settings.TIME_ZONE);
    }

    long cacheBytes() {
        return memoryLimit / 8;
    }
}
