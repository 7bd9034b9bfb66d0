package io.topn.shell;

import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Shows where in a statement an error lies. */
final class Caret {
    private static final Pattern POSITION = Pattern.compile("^[a-z ]+ at line (\\d+), column (\\d+):");
    private static final Pattern UNKNOWN_NAME = Pattern.compile(
            "^(?:column|table|function|type) (?:reference )?\"?([^\"(]+)[\"(].*(?:does not exist|is ambiguous)");
    private static final int CONTEXT_CHARACTERS = 60;

    private Caret() {}

    /** The line that the error names, or the only one with the name that it misses, and a mark under the place. Else nothing. */
    static String of(SQLException error, String sql) {
        String message = String.valueOf(error.getMessage());
        Matcher position = POSITION.matcher(message);
        if (position.find()) {
            return at(sql, Long.parseLong(position.group(1)) - 1, Integer.parseInt(position.group(2)) - 1);
        }
        Matcher name = UNKNOWN_NAME.matcher(message);
        if (!name.find()) {
            return "";
        }
        int[] places = Pattern.compile("(?<!\\w)" + Pattern.quote(name.group(1)) + "(?!\\w)", Pattern.CASE_INSENSITIVE)
                .matcher(sql)
                .results()
                .mapToInt(found -> found.start())
                .limit(2)
                .toArray();
        if (places.length != 1) {
            return "";
        }
        int lineStart = sql.lastIndexOf('\n', places[0]) + 1;
        return at(
                sql,
                sql.chars().limit(lineStart).filter(c -> c == '\n').count(),
                sql.codePointCount(lineStart, places[0]));
    }

    private static String at(String sql, long lineIndex, int columnIndex) {
        int[] line = sql.lines()
                .skip(lineIndex)
                .findFirst()
                .orElse("")
                .replace('\t', ' ')
                .codePoints()
                .toArray();
        int column = Math.min(line.length, columnIndex);
        int from = Math.max(0, column - CONTEXT_CHARACTERS);
        String shown = new String(line, from, Math.min(line.length, column + CONTEXT_CHARACTERS) - from);
        return "\n  " + shown + "\n  " + " ".repeat(TablePrinter.width(new String(line, from, column - from))) + "^";
    }
}
