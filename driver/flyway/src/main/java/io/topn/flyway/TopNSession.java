package io.topn.flyway;

import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.flywaydb.core.internal.database.base.Connection;
import org.flywaydb.core.internal.database.base.Table;

/** One of Flyway's connections. */
final class TopNSession extends Connection<TopNDatabase> {
    TopNSession(TopNDatabase database, java.sql.Connection connection) {
        super(database, connection);
    }

    @Override
    protected String getCurrentSchemaNameOrSearchPath() throws SQLException {
        return getJdbcConnection().getSchema();
    }

    @Override
    protected void doChangeCurrentSchemaOrSearchPathTo(String schema) throws SQLException {
        getJdbcConnection().setSchema(schema);
    }

    @Override
    public TopNSchema getSchema(String name) {
        return new TopNSchema(jdbcTemplate, database, name);
    }

    @Override
    @SuppressWarnings("rawtypes") // Flyway declares the parameter raw.
    public <T> T lock(Table history, Callable<T> work) {
        return database.lock().holding(database.quote("lock of " + history), work);
    }
}
