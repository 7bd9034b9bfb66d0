package io.topn.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a prepared statement learns from binding: the types of its parameters and the names of its columns. */
class BindingTest {
    private Connection connection;

    @BeforeEach
    void create() throws SQLException {
        connection = DriverManager.getConnection("jdbc:topn:mem:");
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE e (Id BIGINT PRIMARY KEY, day DATE, tag TEXT)");
            statement.execute(
                    "INSERT INTO e SELECT i, DATE '2024-01-01' + i / 2, 't' || i % 2 FROM generate_series(1, 6) i");
        }
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT * FROM e WHERE (day, id) < (?, ?) AND tag = ? LIMIT ?         | date bigint varchar bigint
            INSERT INTO e VALUES (?, ?, ?)                                      | bigint date varchar
            INSERT INTO e (day, id) SELECT ?, ?                                 | date bigint
            UPDATE e SET day = ? WHERE id IN (SELECT id FROM e WHERE day > ?)   | date date
            SELECT ? UNION ALL SELECT day FROM e                                | date
            SELECT sum(id) OVER (ROWS ? PRECEDING), ? FROM e WHERE ?            | bigint varchar boolean
            """)
    void parametersTakeTheirTypesFromTheirUse(String sql, String types) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            ParameterMetaData parameters = statement.getParameterMetaData();
            StringJoiner found = new StringJoiner(" ");
            for (int i = 1; i <= parameters.getParameterCount(); i++) {
                found.add(parameters.getParameterTypeName(i));
            }
            assertThat(found).hasToString(types);
        }
    }

    @Test
    void parametersReachEveryClause() throws SQLException {
        String sql =
                "SELECT e.id, n.id FROM e, LATERAL (SELECT id FROM e i WHERE i.tag = e.tag ORDER BY id DESC FETCH FIRST ? ROWS ONLY) n"
                        + " WHERE (? IS NULL OR tag = ?) AND (day, e.id) < (?, ?) ORDER BY 1 DESC, 2 OFFSET ? ROWS";
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            assertThat(run(statement, 1, null, null, "2024-01-02", "3", 0)).containsExactly("2|6", "1|5");
            assertThat(run(statement, 2L, "t1", "t1", LocalDate.of(2024, 1, 3), 5, 1))
                    .containsExactly("3|5", "1|3", "1|5");
        }
    }

    @Test
    void namedParametersCarryTheirTypes() throws SQLException {
        String sql =
                "SELECT id FROM e WHERE tag IN {tags:Array(String)} AND (day, id) < ({day:Date}, {id:Int64}) AND id <> {id:Int64} - 1 ORDER BY id";
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            assertThat(run(statement, connection.createArrayOf("text", new String[] {"t0"}), "2024-01-03", 5))
                    .containsExactly("2");
        }
    }

    @Test
    void columnsAreLabelledAsInPostgres() throws SQLException {
        String sql =
                "SELECT id, tag AS Label, upper(tag), day::text, 1::bigint, id + 1, CASE WHEN true THEN 1 END, (SELECT max(id) FROM e), EXISTS (SELECT 1) FROM e";
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            ResultSetMetaData columns = statement.getMetaData();
            StringJoiner labels = new StringJoiner(" ");
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                labels.add(columns.getColumnLabel(i));
            }
            assertThat(labels).hasToString("Id Label upper day bigint ?column? case max exists");
        }
    }

    private static List<String> run(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return CaseFile.rows(statement.executeQuery());
    }
}
