package io.topn.engine.session.copy;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.topn.engine.catalog.Column;
import io.topn.engine.catalog.Name;
import io.topn.engine.error.SqlState;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the beginning of a file tells about the rest.
 *
 * @param headerLine the line on which the header begins, or 0; nothing up to there is data
 * @param columns the column of each field
 */
record CsvShape(char delimiter, long headerLine, List<Column> columns) {
    private static final int SAMPLE_CHARACTERS = 1 << 17;
    private static final int SAMPLE_RECORDS = 30;
    private static final int MOST_TITLE_CELLS = 2;
    private static final String DELIMITERS = ",;\t|";

    /**
     * Leaves the reader where it was, or past a byte order mark.
     *
     * @param byName whether a header that names the columns in another order decides their order
     */
    static CsvShape of(BufferedReader file, CsvOptions options, List<Column> columns, boolean byName)
            throws IOException {
        file.mark(1);
        if (file.read() != '\uFEFF') {
            file.reset();
        }
        file.mark(SAMPLE_CHARACTERS + 1);
        CharBuffer start = CharBuffer.allocate(SAMPLE_CHARACTERS);
        for (int read = 0; read >= 0 && start.hasRemaining(); ) {
            read = file.read(start);
        }
        file.reset();
        String sample = start.flip().toString();
        char delimiter = options.delimiter() != null ? options.delimiter() : delimiter(sample, options, columns.size());
        List<CsvRecord> records = records(sample, options, delimiter);
        if (!options.header()) {
            return new CsvShape(delimiter, sample.startsWith("sep=" + delimiter) ? 1 : 0, columns);
        }
        CsvRecord header = header(records, columns);
        if (header == null) {
            return new CsvShape(
                    delimiter,
                    records.stream()
                            .filter(record -> filled(record) > 0)
                            .map(CsvRecord::getStartingLineNumber)
                            .findFirst()
                            .orElse(1L),
                    columns);
        }
        List<Column> named = named(header, columns);
        requireSameColumns(header, named, columns);
        return new CsvShape(
                delimiter, header.getStartingLineNumber(), byName && named.size() == columns.size() ? named : columns);
    }

    /** The first record that is not a title. If a record that names the columns follows a few cells of titles, that one. */
    private static @Nullable CsvRecord header(List<CsvRecord> records, List<Column> columns) {
        CsvRecord first = null;
        for (CsvRecord record : records) {
            long filled = filled(record);
            if (named(record, columns).size() == columns.size()) {
                return record;
            }
            boolean title = filled == 0
                    || (filled == 1 && columns.size() > 1 && !record.getField(0).isBlank());
            first = first == null && !title ? record : first;
            if (filled >= Math.min(columns.size(), MOST_TITLE_CELLS + 1)) {
                break;
            }
        }
        return first;
    }

    /** A header that is plainly about these columns can say better than any row why the file does not fit them. */
    private static void requireSameColumns(CsvRecord header, List<Column> named, List<Column> columns) {
        if (2 * named.size() <= columns.size()) {
            return;
        }
        Set<String> known = columns.stream().map(column -> plain(column.name())).collect(Collectors.toSet());
        if (filled(header) > columns.size()) {
            throw SqlState.BAD_COPY_FILE_FORMAT.error("the header on line " + header.getStartingLineNumber()
                    + " has more fields than there are columns to load; no column is named "
                    + header.getFields().stream()
                            .filter(field -> !field.isBlank() && !known.contains(plain(field)))
                            .toList());
        }
        if (header.getFieldCount() < columns.size()) {
            throw SqlState.BAD_COPY_FILE_FORMAT.error("the header on line " + header.getStartingLineNumber() + " lacks "
                    + columns.stream()
                            .filter(column -> !named.contains(column))
                            .map(Column::name)
                            .toList() + ": list the file's columns, as in COPY t (a, b) FROM ...");
        }
    }

    /** The one that cuts the most records into as many fields as there are columns, or else into several. */
    private static char delimiter(String sample, CsvOptions options, int width) {
        char best = DELIMITERS.charAt(0);
        long bestScore = 0;
        for (int i = 0; i < DELIMITERS.length() && width > 1; i++) {
            char candidate = DELIMITERS.charAt(i);
            long score = candidate == options.quote()
                    ? 0
                    : records(sample, options, candidate).stream()
                            .mapToLong(
                                    record -> record.getFieldCount() == width ? 2 : record.getFieldCount() > 1 ? 1 : 0)
                            .sum();
            if (score > bestScore) {
                best = candidate;
                bestScore = score;
            }
        }
        return best;
    }

    private static List<CsvRecord> records(String sample, CsvOptions options, char delimiter) {
        List<CsvRecord> records = new ArrayList<>();
        Iterator<CsvRecord> all = options.reader(delimiter)
                .allowUnclosedQuote(true)
                .ofCsvRecord(sample)
                .iterator();
        try {
            while (records.size() < SAMPLE_RECORDS && all.hasNext()) {
                records.add(all.next());
            }
        } catch (CsvParseException e) {
            // Either the delimiter is not the file's, or the load will report the line.
        }
        return records;
    }

    private static long filled(CsvRecord record) {
        return record.getFields().stream().filter(field -> !field.isBlank()).count();
    }

    private static List<Column> named(CsvRecord record, List<Column> columns) {
        Map<String, Column> byName = new HashMap<>();
        columns.forEach(column -> byName.put(plain(column.name()), column));
        return record.getFields().stream()
                .map(field -> byName.remove(plain(field)))
                .filter(Objects::nonNull)
                .toList();
    }

    private static String plain(String name) {
        return Name.fold(name).replaceAll("[^\\p{L}\\p{N}]", "");
    }
}
