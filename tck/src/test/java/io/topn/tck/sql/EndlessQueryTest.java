package io.topn.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every operator notices a cancellation, and the connection goes on. */
class EndlessQueryTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n",
                "SELECT count(*) FROM generate_series(1, 2000) a, generate_series(1, 2000) b, generate_series(1, 1000000) c WHERE a + b + c < 0",
                "SELECT count(*) FROM generate_series(1, 1000000) a WHERE (a, a) < ANY (SELECT -b, b FROM generate_series(1, 1000000) b)",
                "SELECT count(*) FROM generate_series(1, 1000000) a, LATERAL (SELECT max(b) FROM generate_series(a, 1000000) b) m",
                "SELECT i FROM generate_series(1, 1000000000000) i ORDER BY i % 7, -i LIMIT 100000"
            })
    void stopsWhenCancelled(String query) throws SQLException {
        ScheduledExecutorService canceller = Executors.newSingleThreadScheduledExecutor();
        try (Connection connection = DriverManager.getConnection("jdbc:topn:mem:")) {
            try (Statement statement = connection.createStatement()) {
                Future<?> cancelling =
                        canceller.scheduleWithFixedDelay(() -> cancel(statement), 200, 50, TimeUnit.MILLISECONDS);
                assertThatThrownBy(() -> CaseFile.rows(statement.executeQuery(query)))
                        .hasFieldOrPropertyWithValue("SQLState", "57014");
                cancelling.cancel(false);
            }
            assertThat(CaseFile.query(connection, "SELECT 1")).containsExactly("1");
        } finally {
            canceller.shutdownNow();
        }
    }

    private static void cancel(Statement statement) {
        try {
            statement.cancel();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
