package io.topn.flyway;

import java.sql.Connection;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;

/** What Flyway needs to know of the SQL dialect. */
final class TopNDatabase extends Database<TopNSession> {
    private final MigrationLock lock;

    TopNDatabase(Configuration configuration, JdbcConnectionFactory connections, StatementInterceptor interceptor) {
        super(configuration, connections, interceptor);
        this.lock = new MigrationLock(connections::openConnection, configuration.getLockRetryCount());
    }

    MigrationLock lock() {
        return lock;
    }

    @Override
    protected TopNSession doGetConnection(Connection connection) {
        return new TopNSession(this, connection);
    }

    /** Every version is supported. */
    @Override
    public void ensureSupported(Configuration configuration) {}

    @Override
    public boolean supportsDdlTransactions() {
        return true;
    }

    /** So that a migration and its line of history commit together. */
    @Override
    public boolean useSingleConnection() {
        return true;
    }

    @Override
    public boolean catalogIsSchema() {
        return false;
    }

    @Override
    public String getBooleanTrue() {
        return "TRUE";
    }

    @Override
    public String getBooleanFalse() {
        return "FALSE";
    }

    @Override
    public String doQuote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    @SuppressWarnings("rawtypes") // Flyway declares the parameter raw.
    public String getRawCreateScript(Table table, boolean baseline) {
        return """
                CREATE TABLE %s (
                    installed_rank INTEGER PRIMARY KEY,
                    version VARCHAR(50),
                    description VARCHAR(200) NOT NULL,
                    type VARCHAR(20) NOT NULL,
                    script VARCHAR(1000) NOT NULL,
                    checksum INTEGER,
                    installed_by VARCHAR(100) NOT NULL,
                    installed_on TIMESTAMP NOT NULL DEFAULT now(),
                    execution_time INTEGER NOT NULL,
                    success BOOLEAN NOT NULL);
                %s
                """.formatted(table, baseline ? getBaselineStatement(table) : "");
    }
}
