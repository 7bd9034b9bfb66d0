package io.topn.tck.bench;

import io.topn.tck.s3.LoopbackS3;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.List;
import java.util.Locale;

/** A reader of object storage: what a cold one downloads for a top 10, and a warm one's time beside the local table's. */
record RemoteSuite(Bench.Options options, Report report) {
    private static final String QUERY = "wide-latest";

    void run() throws Exception {
        if (!options.includes("remote", "remote-" + QUERY)) {
            return;
        }
        Path home = Files.createDirectories(options.dir().resolve("s3"));
        String sql = Query.named(QUERY).sql();
        try (LoopbackS3 s3 = new LoopbackS3(home.resolve("objects"));
                Connection local = new Databases(options).open(Engine.TOPN)) {
            if (!Files.exists(home.resolve("loaded"))) {
                try (Connection writer = DriverManager.getConnection(
                        s3.writerUrl(home.resolve("writer"), "hits") + ";s3_grace_period=0")) {
                    Engine.execute(writer, "DROP TABLE IF EXISTS hits");
                    Engine.TOPN.load(writer, Data.HITS, Data.HITS.csv(options.dir()));
                }
                Files.createFile(home.resolve("loaded"));
            }
            long requests = s3.requests();
            long bytes = s3.bytes();
            try (Connection reader = DriverManager.getConnection(s3.readerUrl("hits"));
                    Race race = new Race(random -> List.of())) {
                try (ResultSet rows = reader.createStatement().executeQuery(sql)) {
                    rows.next();
                }
                long fetched = s3.bytes() - bytes;
                long asked = s3.requests() - requests;
                try (ResultSet size = reader.createStatement().executeQuery("SELECT sum(bytes) FROM system.segments")) {
                    size.next();
                    System.out.printf(
                            Locale.ROOT,
                            "remote cold %s: %d requests, %.1f MB of %.1f MB (%.2f%%)%n",
                            QUERY,
                            asked,
                            fetched / 1e6,
                            size.getLong(1) / 1e6,
                            100.0 * fetched / size.getLong(1));
                }
                race.enter("local", Engine.TOPN, local, sql);
                race.enter("warm", Engine.TOPN, reader, sql);
                report.add("remote", QUERY, race.run(options.budgetNanos()));
            }
        }
    }
}
