package io.topn.shell;

import io.topn.jdbc.StatementProgress;
import io.topn.sql.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs scripts, printing their results and their first error. */
final class Runner {
    private static final String HELP = """
        Statements end with a semicolon. These need none:
          \\d           list the tables and views
          \\d NAME      describe a table, a view, a 'file' or a query; also DESCRIBE NAME;
          \\x           switch between tables and one whole value to a line
          \\timing      switch the timing of statements on or off
          \\?           show this; also help
          \\q           leave; also quit, exit and Ctrl-D
        Tab completes, Ctrl-R searches the history, and Ctrl-C stops a statement.
        Try: SELECT * FROM 'file.csv' ORDER BY 1 DESC LIMIT 10;  then put EXPLAIN ANALYZE before it.
        """;

    /** A line for the shell itself. */
    private static final Pattern COMMAND = Pattern.compile(
            "\\s*+(\\\\[\\w?]*+|(?:help|quit|exit)(?=\\s*+;?\\s*+\\z))(.*+)\\s*+", Pattern.CASE_INSENSITIVE);

    private static final Pattern DESCRIBE =
            Pattern.compile("desc(?:ribe)?\\s+(?:table\\s+)?(.+)", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    private final Connection connection;
    private final Printer printer;
    private final Writer out;
    private final PrintWriter err;
    private volatile @Nullable Statement running;
    private boolean timed;
    private boolean finished;

    Runner(Connection connection, Printer printer, Writer out, PrintWriter err) {
        this.connection = connection;
        this.printer = printer;
        this.out = out;
        this.err = err;
    }

    static boolean isCommand(CharSequence text) {
        return COMMAND.matcher(text).matches();
    }

    void setTimed(boolean on) {
        timed = on;
    }

    /** Whether the user has asked to leave. */
    boolean isFinished() {
        return finished;
    }

    /** Runs each statement as soon as its last line has been read, and says whether all succeeded. */
    boolean runLines(Reader reader, String name) throws IOException {
        BufferedReader lines = new BufferedReader(reader);
        StringBuilder pending = new StringBuilder();
        int firstLine = 1;
        int nextLine = 1;
        int lineStart = 0;
        for (int c = lines.read(); c >= 0; c = lines.read()) {
            if (c != BYTE_ORDER_MARK || nextLine > 1 || !pending.isEmpty()) {
                pending.append((char) c);
            }
            if (c == '\n') {
                nextLine++;
                if (isCommand(pending.subSequence(lineStart, pending.length()))
                        && Sql.isComplete(pending.substring(0, lineStart))) {
                    // Only blank lines and comments came before it.
                    pending.delete(0, lineStart);
                    firstLine = nextLine - 1;
                }
                lineStart = pending.length();
                if ((firstLine == nextLine - 1 && isCommand(pending))
                        || (endsInSemicolon(pending) && Sql.isComplete(pending.toString()))) {
                    boolean succeeded = run(pending.toString(), name, firstLine);
                    if (!succeeded || finished) {
                        return succeeded;
                    }
                    lineStart = 0;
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
        for (String sql : isCommand(script) ? List.of(script) : Sql.split(script)) {
            int start = script.indexOf(sql, offset);
            offset = start + sql.length();
            try {
                execute(sql);
            } catch (SQLException e) {
                out.flush();
                long line = firstLine
                        + script.chars().limit(start).filter(c -> c == '\n').count();
                err.println(describe(e) + Caret.of(e, sql));
                if (name != null) {
                    err.println("in the statement that starts at line " + line + " of " + name);
                }
                return false;
            }
        }
        return true;
    }

    private void execute(String sql) throws SQLException, IOException {
        Matcher command = COMMAND.matcher(sql);
        Matcher describe = DESCRIBE.matcher(sql);
        if (command.matches()) {
            obey(command.group(1), command.group(2).strip().replaceFirst(";$", ""));
        } else if (describe.matches()) {
            new Describer(connection, printer).describe(describe.group(1));
        } else {
            long start = System.nanoTime();
            send(sql);
            if (timed) {
                out.append(String.format(Locale.ROOT, "%.1f ms\n", (System.nanoTime() - start) / 1e6));
            }
        }
        out.flush();
    }

    private void obey(String command, String argument) throws SQLException, IOException {
        switch (command.toLowerCase(Locale.ROOT)) {
            case "\\d", "\\dt" -> {
                if (argument.isEmpty()) {
                    new Describer(connection, printer).tables();
                } else {
                    new Describer(connection, printer).describe(argument);
                }
            }
            case "\\x" ->
                out.append(
                        printer instanceof TablePrinter table
                                ? "One value to a line: " + (table.switchLayout() ? "on" : "off") + "\n"
                                : "");
            case "\\timing" -> timed = argument.isEmpty() ? !timed : argument.equalsIgnoreCase("on");
            case "\\?", "\\h", "help" -> out.append(HELP);
            case "\\q", "quit", "exit" -> finished = true;
            default -> throw new SQLException("the shell has no command " + command + "; \\? lists them", "42601");
        }
    }

    private void send(String sql) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            running = statement;
            if (out instanceof ProgressLine line) {
                line.follow(statement.unwrap(StatementProgress.class));
            }
            boolean hasRows = statement.execute(sql);
            if (connection.isClosed()) {
                // It was a SHUTDOWN.
                finished = true;
                return;
            }
            if (hasRows) {
                printer.rows(statement.getResultSet());
            } else {
                printer.count(statement.getLargeUpdateCount());
            }
            out.flush();
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                err.println("WARNING: " + warning.getMessage());
            }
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
}
