package io.topn.engine.setting;

import io.topn.engine.setting.Setting.Scope;
import java.util.List;
import java.util.function.Function;

/** The options of a database in object storage. They take effect when it is opened. */
public final class RemoteSettings {
    public static final Setting<String> STORAGE =
            text("storage", "The bucket, as s3://bucket/prefix, in which a new folder keeps its segments.");
    public static final Setting<String> ENDPOINT =
            text("s3_endpoint", "The URL of an S3 server other than Amazon's, addressed in path style.");
    public static final Setting<String> REGION =
            text("s3_region", "The bucket's region, if not the one that the AWS SDK finds.");
    public static final Setting<String> FILE_CACHE_PATH = text("file_cache_path", "The folder of the file cache.");
    public static final Setting<Long> FILE_CACHE_SIZE =
            number("file_cache_size", 1L << 30, Parsers::bytes, "The bytes that the file cache may take on disk.");
    public static final Setting<Long> TIMEOUT =
            number("s3_timeout", 30_000, Parsers::millis, "How long S3 may be silent before a request is tried again.");
    public static final Setting<Long> GRACE_PERIOD = number(
            "s3_grace_period",
            3_600_000,
            Parsers::millis,
            "How long a replaced manifest and its segments stay in the bucket for readers.");
    public static final Setting<Long> REFRESH_INTERVAL = number(
            "s3_refresh_interval", 1000, Parsers::millis, "How often, at most, a reader looks for a later manifest.");
    public static final Setting<Long> MANIFEST = number(
            "s3_manifest",
            0,
            Parsers.whole(0, Long.MAX_VALUE),
            "The number of the one manifest that a reader stays on; 0 follows the newest.");

    private RemoteSettings() {}

    static List<Setting<?>> all() {
        return List.of(
                STORAGE,
                ENDPOINT,
                REGION,
                FILE_CACHE_PATH,
                FILE_CACHE_SIZE,
                TIMEOUT,
                GRACE_PERIOD,
                REFRESH_INTERVAL,
                MANIFEST);
    }

    private static Setting<String> text(String name, String meaning) {
        return new Setting<>(name, String.class, "", Scope.CONNECTION, Function.identity(), meaning);
    }

    private static Setting<Long> number(String name, long defaultValue, Function<String, Long> parser, String meaning) {
        return new Setting<>(name, Long.class, defaultValue, Scope.CONNECTION, parser, meaning);
    }
}
