package io.topn.shell;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.topn.engine.type.Formulas;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** CSV with a header, as COPY reads it: NULL is nothing, and the empty string is {@code ""}. */
final class CsvPrinter implements Printer {
    private final Writer out;
    private final boolean exact;

    CsvPrinter(Writer out, boolean exact) {
        this.out = out;
        this.exact = exact;
    }

    @Override
    public void rows(ResultSet rows) throws SQLException, IOException {
        ResultSetMetaData columns = rows.getMetaData();
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .bufferSize(0)
                .build(out);
        @Nullable String[] cells = new String[columns.getColumnCount()];
        try {
            csv.writeRecord(Printer.labels(columns).stream().map(this::asText).toList());
            while (rows.next()) {
                for (int i = 0; i < cells.length; i++) {
                    String cell = rows.getString(i + 1);
                    cells[i] = cell != null && columns.getColumnType(i + 1) == java.sql.Types.VARCHAR
                            ? asText(cell)
                            : cell;
                }
                csv.writeRecord(cells);
            }
            csv.flush();
        } catch (UncheckedIOException e) {
            throw new IOException("cannot write the result", e);
        }
    }

    private String asText(String text) {
        return exact ? text : Formulas.defused(text);
    }
}
