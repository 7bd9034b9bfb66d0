package io.topn.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/**
 * A large database with the tables that an ORM would make: keyed by id, with no sort key. Only the shapes that take a page
 * of each group have an index. All tests share it, and none changes it.
 */
final class Forum {
    static final String URL = "jdbc:topn:mem:forum";
    static final int POSTS = 400_000;
    static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

    private static final int FEW_ROWS = POSTS / 40;
    private static final String NAIVE = " SETTINGS topn_opt_limit_threshold = 0";

    static {
        Sql.run(URL, """
                CREATE TABLE author (id BIGINT PRIMARY KEY, name VARCHAR(255));
                CREATE TABLE post (
                    id BIGINT PRIMARY KEY, author_id BIGINT REFERENCES author, board INTEGER NOT NULL, kind VARCHAR(255),
                    ts TIMESTAMP(6) WITH TIME ZONE NOT NULL, score INTEGER NOT NULL, likes INTEGER NOT NULL, body VARCHAR(255));
                INSERT INTO author SELECT i, 'author ' || i * 7919 %% 20011 FROM generate_series(0, 19999) AS s(i);
                INSERT INTO post
                SELECT i, i * 31 %% 20000, i %% 8, CASE WHEN i %% 3 = 0 THEN 'LINK' ELSE 'TEXT' END,
                    TIMESTAMPTZ '2025-01-01 00:00Z' + i / 4 * INTERVAL '1 second', (i * i %% 1000003 * 7919 + i) %% 1000003, i * 13 %% 100,
                    CASE WHEN i %% 50 = 0 THEN 'Disk 100%% Full ' ELSE 'all is well ' END || i
                FROM generate_series(1::BIGINT, %d) AS s(i);
                CREATE INDEX ON post (board, score DESC);
                CREATE INDEX ON post (author_id, score DESC);
                OPTIMIZE TABLE post; OPTIMIZE TABLE author;
                """.formatted(POSTS));
    }

    private Forum() {}

    /** The URL, once the rows are there. */
    static String url() {
        return URL;
    }

    static Instant timeOf(long post) {
        return START.plusSeconds(post / 4);
    }

    /**
     * Checks that a client's call gives the same first column as a plain query does with the optimizations off, and that
     * the query log shows few rows read by all that the client sent.
     */
    static void assertCheapPage(String plainQuery, Supplier<? extends List<?>> call) {
        List<String> expected = Sql.column(URL, plainQuery + NAIVE);
        assertThat(expected).isNotEmpty();
        assertThat(cheap(call).stream().map(String::valueOf)).containsExactlyElementsOf(expected);
    }

    static <T> T cheap(Supplier<T> call) {
        String since = " FROM system.query_log WHERE query NOT LIKE '%query_log%' AND query_id > "
                + Sql.column(URL, "SELECT max(query_id) FROM system.query_log").get(0);
        T result = call.get();
        List<String> sent = Sql.column(URL, "SELECT query" + since);
        assertThat(sent).isNotEmpty();
        long read =
                Long.parseLong(Sql.column(URL, "SELECT sum(read_rows)" + since).get(0));
        assertThat(read).as("rows read by %s", sent).isLessThan(FEW_ROWS);
        return result;
    }
}
