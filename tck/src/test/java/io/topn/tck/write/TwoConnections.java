package io.topn.tck.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two connections to a new folder, in which every table is tiny, so that flushes and merges go on throughout. */
@Timeout(120)
abstract class TwoConnections {
    @TempDir
    Path folder;

    Db a;
    Db b;

    @BeforeEach
    void connect() throws SQLException {
        a = new Db(folder.resolve("db") + Db.TINY);
        b = a.another();
    }

    @AfterEach
    void checkAndClose() throws SQLException {
        try (Db last = a.another()) {
            a.close();
            b.close();
            assertThat(last.rows("CHECK DATABASE")).allMatch(row -> row.endsWith(" ok"));
        }
    }

    void reopen() throws SQLException {
        a.close();
        b.close();
        connect();
    }
}
