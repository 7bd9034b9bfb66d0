package io.topn.engine.session.copy;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.topn.engine.catalog.Column;
import io.topn.engine.catalog.Table;
import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import io.topn.engine.execute.Environment;
import io.topn.engine.execute.write.Chunks;
import io.topn.engine.execute.write.RowChecks;
import io.topn.engine.execute.write.TableWriter;
import io.topn.engine.execute.write.WriteEnvironment;
import io.topn.engine.storage.file.FileErrors;
import io.topn.memory.vector.Batch;
import io.topn.memory.vector.LongVector;
import io.topn.memory.vector.RowSorter;
import io.topn.memory.vector.Vector;
import io.topn.sql.tree.Command;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Loads a file into a table as one statement. One thread parses a chunk while another sorts and writes the one before. */
public final class CopyFrom {
    private static final int BATCH_CHARACTERS = 1 << 21;

    private final Table table;
    private final WriteEnvironment environment;
    private final CsvShape shape;
    private final CsvRows rows;
    private final Iterator<CsvRows> records;
    private long loaded;

    private CopyFrom(
            Command.CopyFrom command,
            Table table,
            CsvOptions options,
            BufferedReader file,
            WriteEnvironment environment)
            throws IOException {
        this.table = table;
        this.environment = environment;
        this.shape = CsvShape.of(
                file, options, columns(command, table), command.columns().isEmpty());
        this.rows = new CsvRows(command.path(), options, shape, environment.zone());
        this.records = options.reader(shape.delimiter()).build(rows, file).iterator();
    }

    /** Returns how many rows it read. */
    public static long run(Command.CopyFrom command, Table table, WriteEnvironment environment) {
        CsvOptions options = CsvOptions.of(command.options(), command.path());
        try (BufferedReader file = UserFiles.read(command.path(), options.charset())) {
            CopyFrom copy = new CopyFrom(command, table, options, file, environment);
            TableWriter.write(
                    table,
                    environment,
                    writer ->
                            Chunks.forEach(table, copy::next, true, environment, chunk -> copy.insert(chunk, writer)));
            return copy.loaded;
        } catch (IOException e) {
            throw unreadable(command.path(), options, e, environment);
        } catch (UncheckedIOException e) {
            throw unreadable(command.path(), options, Objects.requireNonNull(e.getCause()), environment);
        }
    }

    private static TopNException unreadable(
            String path, CsvOptions options, IOException cause, Environment environment) {
        // An interrupt shows as a closed file.
        environment.checkCancelled();
        if (cause instanceof CharacterCodingException) {
            return new TopNException(
                    SqlState.CHARACTER_NOT_IN_REPERTOIRE,
                    path + " is not " + options.charset()
                            + " text: name its encoding, as in ENCODING 'windows-1252' or ENCODING 'UTF-16', or give a gzip file a name that ends in .gz",
                    cause);
        }
        return cause instanceof NoSuchFileException
                ? new TopNException(SqlState.UNDEFINED_FILE, "cannot read " + path + ": no such file", cause)
                : FileErrors.failed("read " + path, cause);
    }

    private static List<Column> columns(Command.CopyFrom command, Table table) {
        List<Column> columns = command.columns().isEmpty()
                ? table.columns()
                : command.columns().stream().map(table::column).toList();
        if (columns.stream().map(Column::id).distinct().count() < columns.size()) {
            throw SqlState.DUPLICATE_COLUMN.error("COPY names a column more than once");
        }
        return columns;
    }

    /** The table's columns, then the line numbers. */
    private @Nullable Batch next() {
        try {
            for (int read = 1;
                    rows.size() < Batch.ROWS && rows.characters() < BATCH_CHARACTERS && records.hasNext();
                    read++) {
                records.next();
                if (read % Batch.ROWS == 0) {
                    environment.checkCancelled();
                }
            }
        } catch (CsvParseException e) {
            throw e.getCause() instanceof TopNException known
                    ? known
                    : rows.malformed(
                            rows.line(),
                            Objects.requireNonNullElse(e.getCause(), e).getMessage() + "");
        }
        if (rows.size() == 0) {
            return null;
        }
        Batch fields = rows.take();
        Vector[] columns = new Vector[table.columns().size() + 1];
        for (int field = 0; field < shape.columns().size(); field++) {
            columns[table.ordinal(shape.columns().get(field).id())] = fields.column(field);
        }
        columns[columns.length - 1] = fields.column(fields.width() - 1);
        for (int i = 0; i < table.columns().size(); i++) {
            if (columns[i] == null) {
                columns[i] = environment
                        .rules(table)
                        .defaultOf(table.columns().get(i))
                        .evaluate(new Batch(fields.size()), environment);
            }
        }
        return new Batch(fields.size(), columns);
    }

    private void insert(Batch chunk, TableWriter writer) {
        try {
            writer.insert(chunk.select(RowSorter.identity(table.columns().size())));
            loaded += chunk.size();
        } catch (RowChecks.Violation e) {
            throw new TopNException(
                    e.state(),
                    rows.place(((LongVector) chunk.column(chunk.width() - 1)).get(e.row())) + ": " + e.getMessage(),
                    e);
        }
    }
}
