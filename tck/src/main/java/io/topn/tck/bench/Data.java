package io.topn.tck.bench;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The suite's tables, as seeded CSV files in the order of their time. */
final class Data {
    static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");
    static final LocalDateTime START = LocalDateTime.of(2026, 1, 1, 0, 0);
    static final int MONTH = 30 * 86_400;

    static final Table HITS = new Table(
            "hits",
            "watch_id BIGINT NOT NULL, counter_id INTEGER NOT NULL, event_time TIMESTAMP NOT NULL, user_id BIGINT NOT NULL,"
                    + " region_id INTEGER, status SMALLINT, duration_ms INTEGER, bytes_out BIGINT, score DOUBLE PRECISION,"
                    + " url VARCHAR, title VARCHAR, referer VARCHAR, search_phrase VARCHAR, trace_id VARCHAR, "
                    + filler("flag", 45, "SMALLINT") + ", " + filler("metric", 26, "INTEGER") + ", "
                    + filler("label", 20, "VARCHAR"),
            "counter_id, event_time");
    static final Table EVENTS = new Table(
            "events",
            "asset_id VARCHAR NOT NULL, event_time TIMESTAMP NOT NULL, event_id VARCHAR NOT NULL, user_id BIGINT NOT NULL, kind VARCHAR, amount INTEGER, payload VARCHAR",
            "asset_id, event_time, event_id");
    static final Table TAGS = new Table("user_tags", "user_id BIGINT NOT NULL, tag VARCHAR NOT NULL", "user_id, tag");

    private static final int ASSETS = 200;
    private static final int USERS = 200_000;

    private final int rows;
    private final SplittableRandom random;
    private final String[] words = new String[20_000];

    record Table(String name, String columns, String key) {
        Path csv(Path dir) {
            return dir.resolve(name + ".csv");
        }
    }

    private Data(int rows, long seed) {
        this.rows = rows;
        this.random = new SplittableRandom(seed);
        Arrays.setAll(words, i -> word(random));
    }

    /** Writes the files, unless an earlier run did. */
    static void generate(Path dir, int rows, long seed) throws IOException {
        Path done = Files.createDirectories(dir).resolve("generated");
        if (!Files.exists(done)) {
            Data data = new Data(rows, seed);
            write(HITS.csv(dir), rows, data::hit);
            write(EVENTS.csv(dir), rows, data::event);
            write(TAGS.csv(dir), USERS, data::tags);
            Files.createFile(done);
        }
    }

    static String asset(SplittableRandom random) {
        return "asset-" + skewed(random, ASSETS);
    }

    static long mix(long value) {
        return new SplittableRandom(value).nextLong();
    }

    static String hex(long value) {
        return HexFormat.of().toHexDigits(value);
    }

    private static void write(Path file, int count, IntFunction<CharSequence> lines) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int i = 0; i < count; i++) {
                out.append(lines.apply(i));
            }
        }
    }

    private CharSequence hit(int row) {
        SplittableRandom page = new SplittableRandom(skewed(random, rows));
        String host = page.nextInt(2_000) == 0 ? "google" : words[skewed(page, 3_000)];
        StringBuilder line = new StringBuilder(700)
                .append(String.join(
                        ",",
                        "" + mix(row),
                        "" + skewed(random, 2_000),
                        time(row),
                        "" + mix(skewed(random, rows / 2)),
                        "" + skewed(random, 500),
                        random.nextInt(100) == 0 ? "500" : random.nextInt(20) == 0 ? "404" : "200",
                        "" + (int) Math.exp(5 + 1.5 * random.nextGaussian()),
                        "" + random.nextLong(50_000_000),
                        random.nextInt(5) == 0 ? "" : "" + random.nextInt(1, 100_000_000) / 128.0,
                        "https://" + host + ".example/" + phrase(page, 5, "/") + "?id=" + page.nextInt(1_000_000),
                        phrase(page, 8, " "),
                        "https://" + words[skewed(random, 3_000)] + ".example/" + phrase(random, 4, "/"),
                        random.nextInt(8) == 0 ? phrase(random, 3, " ") : "\"\"",
                        hex(mix(random.nextInt(rows / 4)))));
        for (int i = 0; i < 45; i++) {
            line.append(',').append(random.nextInt(2 + i) == 0 ? random.nextInt(2 + i) : 0);
        }
        for (int i = 0; i < 26; i++) {
            line.append(',').append(skewed(random, 1 << (4 + i * 2 / 3)));
        }
        for (int i = 0; i < 20; i++) {
            line.append(',').append(random.nextInt(4) == 0 ? words[skewed(random, 8 << (i / 2))] : "\"\"");
        }
        return line.append('\n');
    }

    private CharSequence event(int row) {
        return String.join(
                        ",",
                        asset(random),
                        time(row),
                        hex(random.nextLong()),
                        "" + random.nextInt(USERS),
                        words[skewed(random, 12)],
                        "" + random.nextInt(100_000),
                        phrase(random, 8, " "))
                + "\n";
    }

    private CharSequence tags(int user) {
        return IntStream.range(0, 20)
                .filter(tag -> random.nextInt(12) == 0)
                .mapToObj(tag -> user + ",tag" + tag + "\n")
                .collect(Collectors.joining());
    }

    /** A value in [0, bound) whose chance falls off as 1/value. */
    private static int skewed(SplittableRandom random, int bound) {
        return (int) Math.pow(bound + 1.0, random.nextDouble()) - 1;
    }

    private String phrase(SplittableRandom source, int count, String separator) {
        return Stream.generate(() -> words[skewed(source, words.length)])
                .limit(count)
                .collect(Collectors.joining(separator));
    }

    private static String word(SplittableRandom random) {
        StringBuilder word = new StringBuilder();
        for (int syllables = random.nextInt(2, 5); syllables > 0; syllables--) {
            word.append("bcdfghklmnprstvz".charAt(random.nextInt(16))).append("aeiou".charAt(random.nextInt(5)));
        }
        return word.toString();
    }

    private String time(int row) {
        return TIME.format(START.plusSeconds((long) row * MONTH / rows));
    }

    private static String filler(String prefix, int count, String type) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i + " " + type).collect(Collectors.joining(", "));
    }
}
