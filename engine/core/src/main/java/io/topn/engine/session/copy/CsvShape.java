package io.topn.engine.session.copy;

import de.siegmar.fastcsv.reader.CsvRecord;
import io.topn.engine.catalog.Column;
import io.topn.engine.catalog.Name;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What the beginning of a file tells about the rest.
 *
 * @param headerLine the line on which the header begins, or 0; nothing up to there is data
 * @param columns the column of each field
 */
record CsvShape(char delimiter, long headerLine, List<Column> columns) {
    private static final int SAMPLE_CHARACTERS = 1 << 17;
    private static final int SAMPLE_RECORDS = 30;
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
        for (CsvRecord record : records) {
            List<Column> named = named(record, columns);
            if (named.size() == columns.size()) {
                return new CsvShape(
                        delimiter,
                        record.getStartingLineNumber(),
                        byName && filled(record) == named.size() ? named : columns);
            }
        }
        // A title above the header fills one cell.
        return new CsvShape(
                delimiter,
                records.stream()
                        .filter(record -> record.getFieldCount() >= columns.size()
                                && filled(record) >= (columns.size() > 2 ? 2 : 1))
                        .findFirst()
                        .filter(record -> isFirstWide(record, records))
                        .or(() -> records.stream()
                                .filter(record -> filled(record) > 0)
                                .findFirst())
                        .map(CsvRecord::getStartingLineNumber)
                        .orElse(1L),
                columns);
    }

    /** If an earlier record fills more than two cells, that is a header with fields missing, and this one is data. */
    private static boolean isFirstWide(CsvRecord candidate, List<CsvRecord> records) {
        return records.subList(0, records.indexOf(candidate)).stream().allMatch(record -> filled(record) <= 2);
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
        return options
                .reader(delimiter)
                .allowUnclosedQuote(true)
                .allowExtraCharsAfterClosingQuote(true)
                .ofCsvRecord(sample)
                .stream()
                .limit(SAMPLE_RECORDS)
                .toList();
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
