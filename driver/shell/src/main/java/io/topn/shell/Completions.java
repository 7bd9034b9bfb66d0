package io.topn.shell;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes keywords, and the names of tables, columns and settings, by the word that comes before. */
record Completions(Connection connection) implements Completer {
    private static final List<String> KEYWORDS = List.of(
            ("ALTER ANALYZE BEGIN BETWEEN CHECKPOINT COMMIT COPY CREATE DELETE DESC DESCRIBE DISTINCT DROP EXPLAIN FROM "
                            + "GROUP HAVING INDEX INSERT INTO JOIN LIMIT OFFSET OPTIMIZE ORDER PIPELINE PRIMARY PROFILE QUERY RETURNING ROLLBACK SELECT SET "
                            + "SETTINGS SHOW TABLE TRUNCATE UNION UPDATE VALUES VIEW WHERE WITH")
                    .split(" "));
    private static final String TABLES =
            "SELECT CASE WHEN table_schema = current_schema THEN table_name ELSE table_schema || '.' || table_name END FROM information_schema.tables";
    private static final String COLUMNS =
            "SELECT column_name FROM information_schema.columns WHERE table_schema NOT IN ('system', 'information_schema')";

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        String before = line.wordIndex() == 0
                ? ""
                : line.words().get(line.wordIndex() - 1).toLowerCase(Locale.ROOT);
        List<String> words = new ArrayList<>();
        switch (before) {
            case "from", "join", "into", "update", "table", "copy", "truncate", "describe", "\\d" ->
                addNames(TABLES, words);
            case "" -> addKeywords(line.word(), words);
            case "settings", "reset", "global" -> addNames("SELECT name FROM system.settings", words);
            default -> {
                boolean setting = line.wordIndex() == 1 && (before.equals("set") || before.equals("show"));
                addNames(setting ? "SELECT name FROM system.settings" : COLUMNS, words);
                addKeywords(line.word(), words);
            }
        }
        String qualifier = words.stream().anyMatch(word -> word.contains("."))
                ? ""
                : line.word().substring(0, line.word().lastIndexOf('.') + 1);
        words.stream().distinct().forEach(word -> candidates.add(new Candidate(qualifier + word)));
    }

    /** In the case in which the word was begun. */
    private static void addKeywords(String begun, List<String> words) {
        boolean lower = !begun.equals(begun.toUpperCase(Locale.ROOT));
        KEYWORDS.forEach(keyword -> words.add(lower ? keyword.toLowerCase(Locale.ROOT) : keyword));
    }

    private void addNames(String sql, List<String> words) {
        try (Statement statement = connection.createStatement();
                ResultSet names =
                        statement.executeQuery(sql + " SETTINGS log_queries = false, enable_profile = false")) {
            while (names.next()) {
                words.add(names.getString(1));
            }
        } catch (SQLException closed) {
            // The next statement will say why.
        }
    }
}
