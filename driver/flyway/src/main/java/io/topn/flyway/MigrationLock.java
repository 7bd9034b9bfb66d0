package io.topn.flyway;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.internal.exception.FlywaySqlException;

/**
 * Lets one Flyway at a time work on a history table, even before the table exists.
 *
 * <p>A transaction that creates a name keeps every other from creating it until it ends. The lock is such a transaction,
 * on a connection of its own so that it outlasts the commits of the migrations. It changes nothing, so nothing is
 * left to repair after a crash.
 */
final class MigrationLock {
    private final Supplier<Connection> connections;
    private final long timeoutMillis;
    private boolean held;

    /** Flyway's retries are a second apart, and -1 of them means no limit. */
    MigrationLock(Supplier<Connection> connections, int retries) {
        this.connections = connections;
        this.timeoutMillis = retries < 0 ? 0 : Math.min(Integer.MAX_VALUE, 1 + TimeUnit.SECONDS.toMillis(retries));
    }

    <T> T holding(String quotedName, Callable<T> work) {
        if (held) {
            return call(work);
        }
        try (Connection connection = connections.get();
                Statement sql = connection.createStatement()) {
            sql.execute("BEGIN ISOLATION LEVEL READ COMMITTED");
            try {
                sql.execute("/*+ SET_VAR(lock_timeout = " + timeoutMillis + ") */ CREATE SCHEMA " + quotedName);
                // A data source of one shared connection does commit it, along with the first migration.
                sql.execute("DROP SCHEMA " + quotedName);
                held = true;
                return call(work);
            } finally {
                held = false;
                sql.execute("ROLLBACK");
            }
        } catch (SQLException e) {
            throw new FlywaySqlException("Unable to lock the schema history table", e);
        }
    }

    private static <T> T call(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new FlywayException(e);
        }
    }
}
