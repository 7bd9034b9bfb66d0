package io.topn.flyway;

import java.sql.SQLException;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;

/** A table. */
final class TopNTable extends Table<TopNDatabase, TopNSchema> {
    TopNTable(JdbcTemplate sql, TopNDatabase database, TopNSchema schema, String name) {
        super(sql, database, schema, name);
    }

    @Override
    protected boolean doExists() throws SQLException {
        return schema.tables().stream().anyMatch(name::equalsIgnoreCase);
    }

    /** Migrations are kept apart by {@link MigrationLock} instead. */
    @Override
    protected void doLock() throws SQLException {
        jdbcTemplate.execute("SELECT 1 FROM " + this + " FOR UPDATE");
    }

    @Override
    protected void doDrop() throws SQLException {
        jdbcTemplate.execute("DROP TABLE " + this + " CASCADE");
    }
}
