package io.topn.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With a small heap, a huge statement gets its answer or a refusal that names the limit, and the connection goes on. */
class HugeStatementTest {
    private static final String REFUSED = "refused";

    private record Case(String name, Supplier<String> sql, String outcome) {}

    private static final List<Case> CASES = List.of(
            new Case("parentheses", () -> "SELECT " + "(".repeat(10_000) + "1" + ")".repeat(10_000), REFUSED),
            new Case("OR", () -> "SELECT count(*) FROM t WHERE " + list(5_000, "x = #", " OR "), "5000"),
            new Case(
                    "OR of ANDs",
                    () -> "SELECT x FROM t WHERE " + list(5_000, "(x = # AND y > 3)", " OR ")
                            + " ORDER BY x DESC LIMIT 1",
                    "4999"),
            new Case("AND", () -> "SELECT count(*) FROM t WHERE " + list(5_000, "x <> #", " AND "), "15000"),
            new Case("IN", () -> "SELECT count(*) FROM t WHERE x IN (" + list(100_000, "#0", ",") + ")", "2000"),
            new Case(
                    "IN of rows",
                    () -> "SELECT count(*) FROM t WHERE (x, y) IN (" + list(5_000, "(#, 1)", ",") + ")",
                    "500"),
            new Case(
                    "UNION ALL",
                    () -> "SELECT sum(v) FROM (" + list(2_000, "SELECT # AS v", " UNION ALL ") + ") u",
                    "2001000"),
            new Case(
                    "ordered UNION ALL",
                    () -> list(2_000, "SELECT x FROM t WHERE x = #", " UNION ALL ") + " ORDER BY x DESC LIMIT 1",
                    "2000"),
            new Case("VALUES", () -> "SELECT count(*) FROM (VALUES " + list(50_000, "(#, 'v')", ",") + ") v", "50000"),
            new Case("CASE", () -> "SELECT sum(CASE x " + list(2_000, "WHEN # THEN 1", " ") + " END) FROM t", "2000"),
            new Case(
                    "value",
                    () -> "SELECT length(v) FROM (SELECT '" + "v".repeat(20_000_000)
                            + "' AS v FROM t WHERE x = 1 ORDER BY 1) s GROUP BY v",
                    "20000000"),
            new Case("long sum", () -> "SELECT " + list(400, "x", " + ") + " FROM t WHERE x = 1", "400"),
            new Case(
                    "deep queries",
                    () -> "SELECT max(x) FROM " + "(SELECT x FROM ".repeat(50) + "t"
                            + " WHERE x > 0 ORDER BY x LIMIT 9) s".repeat(50),
                    "9"),
            new Case(
                    "many subqueries",
                    () -> "SELECT " + list(350, "(SELECT min(x) FROM t WHERE y = #)", " + ") + " IS NULL",
                    "true"),
            new Case("too many subqueries", () -> "SELECT " + list(5_000, "(SELECT #)", ","), REFUSED),
            new Case(
                    "too many conditions",
                    () -> "SELECT 1 WHERE " + list(5_000, "EXISTS (SELECT #)", " AND "),
                    REFUSED),
            new Case(
                    "too many windows",
                    () -> "SELECT " + list(5_000, "rank() OVER (ORDER BY x + #)", ",") + " FROM t",
                    REFUSED),
            new Case("chained tables", () -> chain(100, "AS (SELECT x + 1 AS x FROM @)"), "101"),
            new Case("too long a chain", () -> chain(5_000, "AS (SELECT x + 1 AS x FROM @)"), REFUSED),
            new Case("materialized chain", () -> chain(5_000, "AS MATERIALIZED (SELECT x FROM @)"), REFUSED),
            new Case("doubling tables", () -> chain(60, "AS (SELECT a.x FROM @ a, @ b)"), REFUSED),
            new Case("doubling columns", () -> chain(100, "AS (SELECT x + x - x AS x FROM @)"), "1"),
            new Case(
                    "doubling BETWEEN",
                    () -> "SELECT " + "(".repeat(60) + "(x > 0)" + " BETWEEN false AND true)".repeat(60) + " FROM t",
                    REFUSED));

    @Test
    void eachIsAnsweredOrRefused(@TempDir Path folder) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process child = new ProcessBuilder(
                        java, "-Xmx256m", "-cp", System.getProperty("java.class.path"), Child.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            child.waitFor(3, TimeUnit.MINUTES);
        } finally {
            child.destroyForcibly();
        }
        assertThat(Files.readAllLines(output))
                .containsAll(CASES.stream()
                        .map(each -> each.name() + ": " + each.outcome())
                        .toList());
    }

    static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws SQLException {
            try (Connection connection = DriverManager.getConnection("jdbc:topn:mem:");
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE t AS SELECT x, x % 10 AS y FROM generate_series(1, 20000) x");
                for (Case each : CASES) {
                    System.out.println(
                            each.name() + ": " + outcome(connection, each.sql().get()));
                }
            }
        }

        private static String outcome(Connection connection, String sql) {
            try {
                return String.join(",", CaseFile.query(connection, sql));
            } catch (SQLException e) {
                return e.getSQLState().equals("54001") && e.getMessage().contains("limit") ? REFUSED : e.toString();
            }
        }
    }

    /** The pattern for each number from 1, which stands in place of {@code #}. */
    private static String list(int count, String pattern, String separator) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> pattern.replace("#", Integer.toString(i)))
                .collect(Collectors.joining(separator));
    }

    /** Common tables that each read the one before, which stands in place of {@code @}. */
    private static String chain(int count, String definition) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> "c" + i + " " + definition.replace("@", "c" + (i - 1)))
                .collect(Collectors.joining(
                        ", ", "WITH c0 AS (SELECT x FROM t WHERE x = 1), ", " SELECT x FROM c" + count));
    }
}
