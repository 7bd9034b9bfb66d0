package io.topn.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A private database for each test. */
abstract class JdbcFixture {
    Connection connection;
    Statement statement;

    @BeforeEach
    void open() throws SQLException {
        connection = DriverManager.getConnection("jdbc:topn:mem:;timezone=Europe/Berlin");
        statement = connection.createStatement();
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    /** The result, on its first row. */
    ResultSet row(String sql) throws SQLException {
        ResultSet rows = statement.executeQuery(sql);
        assertThat(rows.next()).isTrue();
        return rows;
    }

    List<String> query(String sql) throws SQLException {
        return lines(statement.executeQuery(sql));
    }

    /** Each row's cells between spaces: those with these labels, or all. */
    static List<String> lines(ResultSet rows, String... labels) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (rows.next()) {
            StringJoiner line = new StringJoiner(" ");
            for (int i = 0; i < (labels.length == 0 ? rows.getMetaData().getColumnCount() : labels.length); i++) {
                line.add(labels.length == 0 ? rows.getString(i + 1) : rows.getString(labels[i]));
            }
            lines.add(line.toString());
        }
        return lines;
    }

    static void assertFails(String state, ThrowingCallable action) {
        assertFails(SQLException.class, state, action);
    }

    static void assertFails(Class<? extends SQLException> type, String state, ThrowingCallable action) {
        assertThatThrownBy(action)
                .isInstanceOfSatisfying(
                        type,
                        error -> assertThat(error.getSQLState())
                                .as(error.getMessage())
                                .isEqualTo(state));
    }
}
