package io.topn.engine.session.copy;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.topn.engine.bind.BoundQuery;
import io.topn.engine.execute.Environment;
import io.topn.engine.execute.ExecutionContext;
import io.topn.engine.execute.Operator;
import io.topn.engine.execute.Source;
import io.topn.engine.storage.file.FileErrors;
import io.topn.engine.type.TextFormat;
import io.topn.memory.vector.Batch;
import io.topn.sql.tree.Command;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.ZoneId;
import java.util.Objects;
import java.util.UUID;

/** Writes the rows of a query to a file that {@link CopyFrom} reads back. The file appears only once it is whole. */
public final class CopyTo {
    private CopyTo() {}

    /** Returns how many rows it wrote. */
    public static long run(Command.CopyTo command, BoundQuery query, Source source, Environment environment) {
        CsvOptions options = CsvOptions.of(command.options(), command.path());
        Path target = UserFiles.path(command.path());
        Path draft = target.resolveSibling(target.getFileName() + "." + UUID.randomUUID() + ".tmp");
        try {
            try {
                long count;
                try (OutputStream file = Files.newOutputStream(draft);
                        Writer text = UserFiles.write(file, command.path(), options.charset());
                        Operator rows = source.open(new ExecutionContext(environment))) {
                    count = write(query, rows, options, text, environment.zone());
                }
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
                return count;
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw FileErrors.failed("write " + command.path(), e);
        }
    }

    private static long write(BoundQuery query, Operator rows, CsvOptions options, Writer text, ZoneId zone)
            throws IOException {
        String[] fields = new String[query.outputs().size()];
        boolean[] nulls = new boolean[fields.length];
        CsvWriter out = CsvWriter.builder()
                .fieldSeparator(Objects.requireNonNullElse(options.delimiter(), ','))
                .quoteCharacter(options.quote())
                .commentCharacter(Character.MAX_VALUE)
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(new QuoteStrategy() {
                    @Override
                    public boolean quoteEmpty(int line, int field) {
                        return !nulls[field];
                    }

                    @Override
                    public boolean quoteValue(int line, int field, String value) {
                        return !nulls[field] && (value.equals(options.nullText()) || value.isBlank());
                    }
                })
                .build(text);
        if (options.header()) {
            out.writeRecord(
                    query.outputs().stream().map(BoundQuery.Output::name).toList());
        }
        long count = 0;
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            for (int row = 0; row < batch.size(); row++) {
                for (int i = 0; i < fields.length; i++) {
                    nulls[i] = batch.column(i).isNull(row);
                    fields[i] = nulls[i]
                            ? options.nullText()
                            : TextFormat.format(
                                    query.outputs().get(i).variable().type(), batch.column(i), row, zone);
                }
                out.writeRecord(fields);
            }
            count += batch.size();
        }
        out.flush();
        return count;
    }
}
