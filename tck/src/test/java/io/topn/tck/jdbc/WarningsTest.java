package io.topn.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a statement that succeeds has to say. */
class WarningsTest extends JdbcFixture {
    private List<String> warningsOf(String sql) throws SQLException {
        statement.execute(sql);
        List<String> warnings = new ArrayList<>();
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            warnings.add(warning.getSQLState() + " " + warning.getMessage());
        }
        return warnings;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE IF NOT EXISTS t (a INT)",
                "CREATE INDEX IF NOT EXISTS t ON t (a)",
                "CREATE SEQUENCE IF NOT EXISTS t",
                "CREATE SCHEMA IF NOT EXISTS public",
                "ALTER TABLE t ADD COLUMN IF NOT EXISTS a INT",
                "ALTER TABLE t DROP COLUMN IF EXISTS x",
                "ALTER TABLE t DROP CONSTRAINT IF EXISTS x",
                "ALTER TABLE IF EXISTS x ADD COLUMN a INT",
                "DROP TABLE IF EXISTS x",
                "DROP INDEX IF EXISTS x",
                "DROP SCHEMA IF EXISTS x"
            })
    void whatIsSkippedIsReported(String sql) throws SQLException {
        assertThat(warningsOf("CREATE TABLE IF NOT EXISTS t (a INT)")).isEmpty();
        assertThat(warningsOf(sql))
                .singleElement()
                .asString()
                .startsWith("01000")
                .endsWith(", skipping");
        statement.execute("SET client_min_messages = WARNING");
        assertThat(warningsOf(sql)).isEmpty();
    }

    @Test
    void aScriptsWarningsAreChainedUntilClearedOrExecutedAgain() throws SQLException {
        assertThat(
                        warningsOf(
                                "CREATE TABLE t (a INT); CREATE VIEW v AS SELECT a FROM t; COMMIT; BEGIN; BEGIN; DROP TABLE t CASCADE; COMMIT"))
                .containsExactly(
                        "25P01 there is no transaction in progress",
                        "25001 there is already a transaction in progress",
                        "01000 the drop cascades to view \"v\"");
        assertThat(warningsOf("SELECT 1")).isEmpty();
        try (PreparedStatement drop = connection.prepareStatement("DROP TABLE IF EXISTS t")) {
            drop.executeUpdate();
            assertThat((Object) drop.getWarnings()).isNotNull();
            drop.clearWarnings();
            assertThat((Object) drop.getWarnings()).isNull();
        }
    }
}
