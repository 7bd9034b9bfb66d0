package io.topn.shell;

import io.topn.engine.type.Json;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One JSON array for each result, with an object on each line. */
final class JsonPrinter implements Printer {
    private final Writer out;

    JsonPrinter(Writer out) {
        this.out = out;
    }

    @Override
    public void rows(ResultSet rows) throws SQLException, IOException {
        ResultSetMetaData columns = rows.getMetaData();
        List<String> keys = keys(Printer.labels(columns));
        String separator = "[";
        while (rows.next()) {
            out.append(separator).append('{');
            for (int i = 0; i < keys.size(); i++) {
                out.append(i == 0 ? "" : ", ").append(keys.get(i)).append(": ").append(value(rows, columns, i + 1));
            }
            out.append('}');
            separator = ",\n ";
        }
        out.append(separator.equals("[") ? "[]\n" : "]\n");
    }

    /** A repeated label gets a number, since readers keep only one field of each name. */
    private static List<String> keys(List<String> labels) {
        Set<String> keys = new LinkedHashSet<>();
        for (String label : labels) {
            String key = label;
            for (int number = 2; keys.contains(key) || (number > 2 && labels.contains(key)); number++) {
                key = label + "_" + number;
            }
            keys.add(key);
        }
        return keys.stream().map(JsonPrinter::quote).toList();
    }

    private static String value(ResultSet rows, ResultSetMetaData columns, int column) throws SQLException {
        String text = rows.getString(column);
        if (text == null) {
            return "null";
        }
        if (columns.getColumnType(column) == java.sql.Types.ARRAY) {
            List<String> items = new ArrayList<>();
            try (ResultSet elements = rows.getArray(column).getResultSet()) {
                while (elements.next()) {
                    items.add(value(elements, elements.getMetaData(), 2));
                }
            }
            return Json.array(items);
        }
        boolean number = columns.isSigned(column) && Character.isDigit(text.charAt(text.length() - 1));
        return number
                        || columns.getColumnType(column) == java.sql.Types.BOOLEAN
                        || columns.getColumnTypeName(column).equals("json")
                ? text
                : quote(text);
    }

    private static String quote(String text) {
        return Json.format(new Json.Text(text));
    }
}
