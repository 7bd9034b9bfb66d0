package io.topn.shell;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shell's own commands that tell what a database holds. Each is a query, printed as any other. */
record Describer(Connection connection, Printer printer) {
    private static final Pattern TABLE_NAME =
            Pattern.compile("(?:(\\w+|\"[^\"]+\")\\.)?(\\w+|\"[^\"]+\")", Pattern.UNICODE_CHARACTER_CLASS);
    private static final Pattern QUERY = Pattern.compile("(?i)(select|with|values)\\b");
    private static final String OF_TABLE = " WHERE lower(table_schema) = lower(?) AND lower(table_name) = lower(?)";

    void tables() throws SQLException, IOException {
        print("""
                SELECT t.table_schema AS "schema", t.table_name AS name, CASE t.table_type WHEN 'VIEW' THEN 'view' ELSE 'table' END AS type,
                       CASE WHEN t.table_type <> 'VIEW' THEN coalesce(sum(s.row_count - s.deleted_rows), 0) END AS stored_rows
                FROM information_schema.tables t LEFT JOIN system.segments s USING (table_schema, table_name)
                WHERE t.table_type <> 'SYSTEM VIEW' GROUP BY t.table_schema, t.table_name, t.table_type ORDER BY 1, 2""", List.of(), true);
    }

    /** The columns and orders of a table, or the columns of a view, a file or a query. */
    void describe(String subject) throws SQLException, IOException {
        List<String> cells = new ArrayList<>();
        try (PreparedStatement query = connection.prepareStatement(
                QUERY.matcher(subject).lookingAt() ? subject : "SELECT * FROM " + subject)) {
            ResultSetMetaData columns = query.getMetaData();
            for (int i = 1; columns != null && i <= columns.getColumnCount(); i++) {
                cells.addAll(List.of(
                        columns.getColumnLabel(i), columns.getColumnTypeName(i).toLowerCase(Locale.ROOT)));
            }
        }
        Matcher name = TABLE_NAME.matcher(subject);
        if (!name.matches()) {
            print(
                    "SELECT * FROM (VALUES " + String.join(", ", Collections.nCopies(cells.size() / 2, "(?, ?)"))
                            + ") v(\"column\", type)",
                    cells,
                    true);
            return;
        }
        List<String> table = List.of(
                Objects.requireNonNullElse(name.group(1), connection.getSchema())
                        .replace("\"", ""),
                name.group(2).replace("\"", ""));
        print(
                "SELECT column_name AS \"column\", full_data_type AS type, is_nullable AS nullable,"
                        + " CASE is_identity WHEN 'YES' THEN 'identity' ELSE coalesce(column_default, '') END AS \"default\""
                        + " FROM information_schema.columns" + OF_TABLE + " ORDER BY ordinal_position",
                table,
                true);
        print(
                "SELECT kind AS \"ordered by\", key_columns AS \"columns\", coalesce(index_name, '') AS name FROM system.indexes"
                        + OF_TABLE,
                table,
                false);
    }

    private void print(String sql, List<String> parameters, boolean evenIfEmpty) throws SQLException, IOException {
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                query.setString(i + 1, parameters.get(i));
            }
            if (evenIfEmpty || query.executeQuery().next()) {
                printer.rows(query.executeQuery());
            }
        }
    }
}
