package io.topn.shell;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Writes results in one format. */
interface Printer {
    void rows(ResultSet rows) throws SQLException, IOException;

    /** The outcome of a statement that returns no rows. Formats meant for programs leave it out. */
    default void count(long changedRows) throws IOException {}

    static List<String> labels(ResultSetMetaData columns) throws SQLException {
        List<String> labels = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            labels.add(columns.getColumnLabel(column));
        }
        return labels;
    }
}
