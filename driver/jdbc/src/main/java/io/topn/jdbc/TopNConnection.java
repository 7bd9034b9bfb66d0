package io.topn.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a connection offers beyond JDBC. {@code connection.unwrap(TopNConnection.class)} gives it, also through a pool.
 */
public interface TopNConnection extends Connection {
    /**
     * Starts loading whole rows into a table of the current schema.
     *
     * @param table the table's name as it is, without quotes
     */
    TopNAppender createAppender(String table) throws SQLException;

    /**
     * Starts loading rows into a table. The columns that are left out get their defaults.
     *
     * @param schema null for the current one
     * @param columns the columns that each row gives, in order. If empty, all that are not {@code GENERATED ALWAYS}.
     */
    TopNAppender createAppender(@Nullable String schema, String table, List<String> columns) throws SQLException;
}
