package io.topn.tck.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Each engine's database of the suite's tables, loaded when first asked for and kept between runs. */
record Databases(Bench.Options options) {
    Path path(Engine engine) {
        return home(engine).resolve("db");
    }

    Connection open(Engine engine) throws IOException, SQLException {
        Data.generate(options.dir(), options.rows(), options.seed());
        Files.createDirectories(home(engine));
        Connection connection = engine.connect(path(engine));
        if (!Files.exists(loaded(engine))) {
            Files.writeString(loaded(engine), load(engine, connection));
        }
        return connection;
    }

    /** The times and the size of the load, whichever run made it. */
    String describeLoad(Engine engine) throws IOException {
        return Files.readString(loaded(engine));
    }

    private String load(Engine engine, Connection connection) throws IOException, SQLException {
        StringBuilder line = new StringBuilder("load   " + engine);
        for (Data.Table table : engine == Engine.SQLITE
                ? List.of(Data.EVENTS, Data.TAGS)
                : List.of(Data.HITS, Data.EVENTS, Data.TAGS)) {
            Engine.execute(connection, "DROP TABLE IF EXISTS " + table.name());
            long start = System.nanoTime();
            engine.load(connection, table, table.csv(options.dir()));
            line.append(String.format(Locale.ROOT, " %s %.1f s,", table.name(), (System.nanoTime() - start) / 1e9));
        }
        try (Stream<Path> files = Files.walk(home(engine))) {
            long bytes = files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
            return line + " " + bytes / 1_000_000 + " MB on disk";
        }
    }

    private Path home(Engine engine) {
        return options.dir().resolve(engine.toString());
    }

    private Path loaded(Engine engine) {
        return home(engine).resolve("loaded");
    }
}
