package io.topn.shell;

import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.utils.WCWidth;

/** Aligned columns for people. Their widths are those of the first rows, so that a result of any size streams. */
final class TablePrinter implements Printer {
    private static final int MEASURED_ROWS = 1000;

    /** A longer value is printed whole, but the other rows are not padded to it. */
    private static final int WIDEST_COLUMN = 120;

    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final Writer out;

    TablePrinter(Writer out) {
        this.out = out;
    }

    /** The cells that the text takes on a terminal. */
    static int width(String text) {
        return text.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
    }

    @Override
    public void rows(ResultSet rows) throws SQLException, IOException {
        ResultSetMetaData columns = rows.getMetaData();
        List<String> labels =
                Printer.labels(columns).stream().map(TablePrinter::visible).toList();
        List<List<String>> first = new ArrayList<>();
        while (first.size() < MEASURED_ROWS && rows.next()) {
            first.add(cells(rows, labels.size()));
        }
        int[] widths = new int[labels.size()];
        boolean[] right = new boolean[labels.size()];
        for (int i = 0; i < widths.length; i++) {
            int column = i;
            widths[i] = Math.min(
                    WIDEST_COLUMN,
                    Stream.concat(Stream.of(labels), first.stream())
                            .mapToInt(row -> width(row.get(column)))
                            .max()
                            .orElse(0));
            right[i] = columns.isSigned(i + 1);
        }
        line(labels, widths, right);
        out.append(Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-", "-", "-\n")));
        for (List<String> row : first) {
            line(row, widths, right);
        }
        long count = first.size();
        for (; rows.next(); count++) {
            line(cells(rows, labels.size()), widths, right);
        }
        out.append("(").append(counted(count)).append(")\n");
    }

    @Override
    public void count(long changedRows) throws IOException {
        if (changedRows > 0) {
            out.append("(").append(counted(changedRows)).append(" changed)\n");
        }
    }

    private void line(List<String> cells, int[] widths, boolean[] right) throws IOException {
        for (int i = 0; i < widths.length; i++) {
            String padding = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
            out.append(i == 0 ? " " : " | ")
                    .append(right[i] ? padding : "")
                    .append(cells.get(i))
                    .append(right[i] || i == widths.length - 1 ? "" : padding);
        }
        out.append('\n');
    }

    private static List<String> cells(ResultSet rows, int count) throws SQLException {
        List<String> cells = new ArrayList<>(count);
        for (int column = 1; column <= count; column++) {
            cells.add(visible(Objects.requireNonNullElse(rows.getString(column), "NULL")));
        }
        return cells;
    }

    /** Stored text must not break the table or send commands to the terminal. */
    private static String visible(String text) {
        return CONTROL.matcher(text).replaceAll(control -> switch (control.group()) {
            case "\n" -> "\\\\n";
            case "\r" -> "\\\\r";
            case "\t" -> "\\\\t";
            default ->
                "\\\\x" + HexFormat.of().toHexDigits((byte) control.group().charAt(0));
        });
    }

    private static String counted(long rows) {
        return rows + (rows == 1 ? " row" : " rows");
    }
}
