package io.topn.tck.topn;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** A database whose tests ask what a query did, and check its rows against the same query with the optimizations off. */
final class Profiles implements AutoCloseable {
    private final Connection connection =
            DriverManager.getConnection("jdbc:topn:mem:;enable_background_upkeep=false;max_threads=1");

    record Profile(String text) {
        /** Summed over the operators. */
        long count(String metric) {
            return Pattern.compile("\\b" + metric + ": (\\d+)")
                    .matcher(text)
                    .results()
                    .mapToLong(match -> Long.parseLong(match.group(1)))
                    .sum();
        }

        Profile shows(String... markers) {
            assertThat(text).contains(markers);
            return this;
        }

        Profile lacks(String... markers) {
            assertThat(text).doesNotContain(markers);
            return this;
        }

        Profile readsAtMost(long rows) {
            assertThat(count("RawRowsRead")).as(text).isLessThanOrEqualTo(rows);
            return this;
        }
    }

    Profiles(String... setup) throws SQLException {
        run(setup);
    }

    void run(String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    Profile of(String query, Object... parameters) throws SQLException {
        String plain = query + (query.contains(" SETTINGS ") ? ", " : " SETTINGS ") + "topn_opt_limit_threshold = 0";
        if (!query.contains("topn_opt_limit_threshold")) {
            assertThat(rows(query, parameters)).isEqualTo(rows(plain, parameters));
        }
        return new Profile(String.join("\n", rows("EXPLAIN ANALYZE " + query, parameters)));
    }

    List<String> rows(String query, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<String> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    StringJoiner row = new StringJoiner(" ");
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row.toString());
                }
            }
            return rows;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
