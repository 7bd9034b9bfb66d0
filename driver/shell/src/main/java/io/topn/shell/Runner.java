package io.topn.shell;

import io.topn.sql.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs scripts, printing their results and their first error. */
final class Runner {
    private static final Pattern POSITION = Pattern.compile("^[a-z ]+ at line (\\d+), column (\\d+):");
    private static final int CONTEXT_CHARACTERS = 60;
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    private final Connection connection;
    private final Printer printer;
    private final Writer out;
    private final PrintWriter err;
    private volatile @Nullable Statement running;

    Runner(Connection connection, Printer printer, Writer out, PrintWriter err) {
        this.connection = connection;
        this.printer = printer;
        this.out = out;
        this.err = err;
    }

    /** Runs each statement as soon as its last line has been read, and says whether all succeeded. */
    boolean runLines(Reader reader, String name) throws IOException {
        BufferedReader lines = new BufferedReader(reader);
        StringBuilder pending = new StringBuilder();
        int firstLine = 1;
        int nextLine = 1;
        for (int c = lines.read(); c >= 0; c = lines.read()) {
            if (c != BYTE_ORDER_MARK || nextLine > 1 || !pending.isEmpty()) {
                pending.append((char) c);
            }
            if (c == '\n') {
                nextLine++;
                if (endsInSemicolon(pending) && Sql.isComplete(pending.toString())) {
                    if (!run(pending.toString(), name, firstLine)) {
                        return false;
                    }
                    pending.setLength(0);
                    firstLine = nextLine;
                }
            }
        }
        return run(pending.toString(), name, firstLine);
    }

    private static boolean endsInSemicolon(StringBuilder text) {
        int last = text.length() - 2;
        while (last >= 0 && " \t\r".indexOf(text.charAt(last)) >= 0) {
            last--;
        }
        return last >= 0 && text.charAt(last) == ';';
    }

    boolean run(String script) throws IOException {
        return run(script, null, 1);
    }

    private boolean run(String script, @Nullable String name, int firstLine) throws IOException {
        int offset = 0;
        for (String sql : Sql.split(script)) {
            int start = script.indexOf(sql, offset);
            offset = start + sql.length();
            try {
                execute(sql);
            } catch (SQLException e) {
                out.flush();
                long line = firstLine
                        + script.chars().limit(start).filter(c -> c == '\n').count();
                err.println(describe(e) + caret(e, sql));
                if (name != null) {
                    err.println("in the statement that starts at line " + line + " of " + name);
                }
                return false;
            }
        }
        return true;
    }

    private void execute(String sql) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            running = statement;
            if (statement.execute(sql)) {
                printer.rows(statement.getResultSet());
            } else {
                printer.count(statement.getLargeUpdateCount());
            }
            out.flush();
        } finally {
            running = null;
        }
    }

    /** Stops the statement that is running, from another thread. */
    void cancel() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException closedMeanwhile) {
            // It has finished, so there is nothing to stop.
        }
    }

    static String describe(SQLException error) {
        return "ERROR " + error.getSQLState() + ": " + error.getMessage();
    }

    /** The line that a syntax error names, with a mark under the place. */
    private static String caret(SQLException error, String sql) {
        Matcher position = POSITION.matcher(String.valueOf(error.getMessage()));
        if (!position.find()) {
            return "";
        }
        int[] line = sql.lines()
                .skip(Long.parseLong(position.group(1)) - 1)
                .findFirst()
                .orElse("")
                .replace('\t', ' ')
                .codePoints()
                .toArray();
        int column = Math.min(line.length, Integer.parseInt(position.group(2)) - 1);
        int from = Math.max(0, column - CONTEXT_CHARACTERS);
        String shown = new String(line, from, Math.min(line.length, column + CONTEXT_CHARACTERS) - from);
        return "\n  " + shown + "\n  " + " ".repeat(TablePrinter.width(new String(line, from, column - from))) + "^";
    }
}
