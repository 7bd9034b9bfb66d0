package io.topn.shell;

import io.topn.sql.Sql;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.completer.StringsCompleter;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The interactive shell: editing, history and completion of names. Ctrl-C stops only the statement. */
final class Prompt {
    private static final Pattern QUIT = Pattern.compile("\\s*(\\\\q|quit|exit)\\s*;?\\s*", Pattern.CASE_INSENSITIVE);

    private final Runner runner;
    private final DatabaseMetaData database;
    private final Writer out;

    Prompt(Runner runner, DatabaseMetaData database, Writer out) {
        this.runner = runner;
        this.database = database;
        this.out = out;
    }

    void loop() throws IOException, SQLException {
        try (Terminal terminal = TerminalBuilder.builder().dumb(true).build()) {
            terminal.handle(Terminal.Signal.INT, signal -> runner.cancel());
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .parser(new StatementParser())
                    .completer(new StringsCompleter(this::names))
                    .variable(LineReader.HISTORY_FILE, Path.of(System.getProperty("user.home"), ".topn_history"))
                    .variable(LineReader.SECONDARY_PROMPT_PATTERN, "   -> ")
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .option(LineReader.Option.CASE_INSENSITIVE, true)
                    .build();
            say(database.getDatabaseProductName() + " " + database.getDatabaseProductVersion()
                    + ". End a statement with a semicolon; quit or Ctrl-D leaves.");
            for (String script = read(reader);
                    script != null && !QUIT.matcher(script).matches();
                    script = read(reader)) {
                long start = System.nanoTime();
                if (!script.isBlank() && runner.run(script)) {
                    say(String.format(Locale.ROOT, "%.1f ms", (System.nanoTime() - start) / 1e6));
                }
            }
        }
    }

    private static @Nullable String read(LineReader reader) {
        try {
            return reader.readLine("topn> ");
        } catch (UserInterruptException e) {
            return "";
        } catch (EndOfFileException e) {
            return null;
        }
    }

    private void say(String line) throws IOException {
        out.append(line).append('\n').flush();
    }

    private Collection<String> names() {
        Set<String> names = new TreeSet<>();
        try (ResultSet columns = database.getColumns(null, null, null, null)) {
            while (columns.next()) {
                names.add(columns.getString("TABLE_NAME"));
                names.add(columns.getString("COLUMN_NAME"));
            }
            return names;
        } catch (SQLException e) {
            return List.of();
        }
    }

    /** Makes Enter start another line until the statement is finished. */
    private static final class StatementParser extends DefaultParser {
        StatementParser() {
            setEscapeChars(new char[0]);
        }

        @Override
        public ParsedLine parse(String line, int cursor, ParseContext context) {
            if (context == ParseContext.ACCEPT_LINE
                    && !Sql.isComplete(line)
                    && !QUIT.matcher(line).matches()) {
                throw new EOFError(-1, -1, "unfinished statement");
            }
            return super.parse(line, cursor, context);
        }
    }
}
