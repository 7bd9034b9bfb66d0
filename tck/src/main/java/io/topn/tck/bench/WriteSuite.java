package io.topn.tck.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Writes, and reads among writes, beside SQLite at equal durability: every commit is forced to disk. Each run starts
 * from an empty folder.
 */
record WriteSuite(Bench.Options options, Report report) {
    private static final String GROUP = "write";
    private static final int ROUNDS = 3;
    private static final int BATCH_ROWS = 1000;
    private static final int OWNERS = 1000;
    private static final String PAGE = "SELECT * FROM posts WHERE owner = ? ORDER BY created_at DESC, id DESC LIMIT 50";

    /** One thread's work until a deadline. It returns how many rows it wrote. */
    private interface Writing {
        long until(long deadline, Connection connection, String table) throws SQLException;
    }

    void run() throws Exception {
        if (Stream.of("commit-1-thread", "commit-8-threads", "batch-insert", "key-lookup", "page-under-inserts")
                .noneMatch(name -> options.includes(GROUP, name))) {
            return;
        }
        Scratch scratch = new Scratch(folder());
        Map<Engine, Connection> connections = new LinkedHashMap<>();
        for (Engine engine : options.enginesBut(Engine.DUCKDB)) {
            connections.put(engine, connect(engine));
        }
        AtomicLong ids = new AtomicLong(options.rows());
        Writing commits = (deadline, connection, table) -> commitEach(deadline, connection, table, ids);
        perRow("commit-1-thread", connections, 1, commits);
        perRow("commit-8-threads", connections, 8, commits);
        perRow(
                "batch-insert",
                connections,
                1,
                (deadline, connection, table) -> commitBatches(deadline, connection, table, ids));
        if (options.includes(GROUP, "key-lookup") || options.includes(GROUP, "page-under-inserts")) {
            reads(connections, commits);
        }
        for (Connection connection : connections.values()) {
            connection.close();
        }
        scratch.close();
    }

    /** The time that a row takes, as the median of rounds in which the engines take turns, after one to warm up. */
    private void perRow(String name, Map<Engine, Connection> connections, int threads, Writing writing)
            throws Exception {
        if (!options.includes(GROUP, name)) {
            return;
        }
        String table = name.replace('-', '_');
        Samples samples = new Samples();
        for (int round = 0; round <= ROUNDS; round++) {
            for (Map.Entry<Engine, Connection> entry : connections.entrySet()) {
                if (round == 0) {
                    create(entry.getKey(), entry.getValue(), table);
                }
                long start = System.nanoTime();
                long rows = write(entry.getKey(), table, threads, start + options.budgetNanos(), writing);
                if (round > 0) {
                    samples.add(entry.getKey().toString(), (System.nanoTime() - start) / 1e6 / (double) rows);
                }
            }
        }
        report.add(GROUP, name, samples.medians());
    }

    private void reads(Map<Engine, Connection> connections, Writing commits) throws Exception {
        try (Race lookups = new Race(random -> List.of(random.nextLong(options.rows())))) {
            for (Map.Entry<Engine, Connection> entry : connections.entrySet()) {
                create(entry.getKey(), entry.getValue(), "posts");
                Engine.insertAll(
                        entry.getValue(),
                        "posts",
                        4,
                        LongStream.range(0, options.rows())
                                .mapToObj(WriteSuite::post)
                                .iterator(),
                        20 * BATCH_ROWS);
                Engine.execute(
                        entry.getValue(),
                        "CREATE INDEX by_owner ON posts (owner, created_at)",
                        entry.getKey() == Engine.TOPN ? "OPTIMIZE TABLE posts" : "ANALYZE");
                lookups.enter(
                        entry.getKey().toString(),
                        entry.getKey(),
                        entry.getValue(),
                        "SELECT * FROM posts WHERE id = ?");
            }
            report.add(GROUP, "key-lookup", lookups.run(options.budgetNanos()));
        }
        for (Map.Entry<Engine, Connection> entry : connections.entrySet()) {
            Map<String, Double> times = new LinkedHashMap<>(pages(entry.getKey(), entry.getValue(), "quiet"));
            ExecutorService writer = Executors.newSingleThreadExecutor();
            Future<Long> written = writer.submit(() ->
                    write(entry.getKey(), "posts", 1, System.nanoTime() + 5 * options.budgetNanos() / 2, commits));
            times.putAll(pages(entry.getKey(), entry.getValue(), "busy"));
            report.add(entry.getKey().toString(), "page-under-inserts", times);
            System.out.println("       while " + written.get() + " rows were committed one by one");
            writer.shutdown();
        }
    }

    private Map<String, Double> pages(Engine engine, Connection connection, String label) throws SQLException {
        try (Race race = new Race(random -> List.of(random.nextInt(OWNERS)))) {
            race.enter(label, engine, connection, PAGE);
            return race.run(options.budgetNanos());
        }
    }

    private long write(Engine engine, String table, int threads, long deadline, Writing writing) throws Exception {
        Callable<Long> thread = () -> {
            try (Connection connection = connect(engine)) {
                return writing.until(deadline, connection, table);
            }
        };
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        long rows = 0;
        for (Future<Long> done : pool.invokeAll(Collections.nCopies(threads, thread))) {
            rows += done.get();
        }
        pool.shutdown();
        return rows;
    }

    private static long commitEach(long deadline, Connection connection, String table, AtomicLong ids)
            throws SQLException {
        long rows = 0;
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, ?, ?)")) {
            while (System.nanoTime() < deadline) {
                Engine.bind(insert, post(ids.getAndIncrement()));
                rows += insert.executeUpdate();
            }
        }
        return rows;
    }

    private static long commitBatches(long deadline, Connection connection, String table, AtomicLong ids)
            throws SQLException {
        long first = ids.get();
        Stream<List<Object>> rows = LongStream.generate(ids::getAndIncrement)
                .takeWhile(id -> id % BATCH_ROWS != 0 || System.nanoTime() < deadline)
                .mapToObj(WriteSuite::post);
        Engine.insertAll(connection, table, 4, rows.iterator(), BATCH_ROWS);
        return ids.get() - first - 1;
    }

    private static List<Object> post(long id) {
        long random = Data.mix(id);
        return List.of(id, Math.floorMod(random, OWNERS), 1000 * id + (random >>> 54), "post " + Data.hex(random));
    }

    /** In SQLite only this type makes the key the table's own. */
    private static void create(Engine engine, Connection connection, String table) throws SQLException {
        Engine.execute(
                connection,
                "CREATE TABLE " + table + " (id " + (engine == Engine.SQLITE ? "INTEGER" : "BIGINT")
                        + " PRIMARY KEY, owner INTEGER NOT NULL, created_at BIGINT NOT NULL, body VARCHAR)");
    }

    private Connection connect(Engine engine) throws SQLException {
        Connection connection = engine.connect(folder().resolve(engine.toString()));
        if (engine == Engine.SQLITE) {
            Engine.execute(
                    connection,
                    "PRAGMA busy_timeout = 60000",
                    "PRAGMA journal_mode = WAL",
                    "PRAGMA synchronous = FULL");
        }
        return connection;
    }

    private Path folder() {
        return options.dir().resolve("writes");
    }
}
