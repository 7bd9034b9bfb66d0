package io.topn.fuzz;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** A connection that remembers what it ran, so that a failure can be repeated by hand. */
final class Db implements AutoCloseable {
    private final String url;
    private final List<String> history = new ArrayList<>();
    private Connection connection;

    Db(String url) throws SQLException {
        this.url = url;
        this.connection = DriverManager.getConnection(url);
    }

    static Db inMemory() throws SQLException {
        return new Db("jdbc:topn:mem:");
    }

    void reopen() throws SQLException {
        history.add("-- reopen");
        connection.close();
        connection = DriverManager.getConnection(url);
    }

    int run(Object... pieces) throws SQLException {
        Sql sql = Sql.of(pieces);
        history.add(sql.toString());
        try (PreparedStatement statement = prepare(sql)) {
            return statement.executeUpdate();
        }
    }

    void insert(String table, List<List<Object>> rows) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        history.add("INSERT INTO " + table + " " + (rows.size() > 100 ? rows.size() + " rows" : show(rows)));
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO " + table + " VALUES ("
                + String.join(", ", Collections.nCopies(rows.get(0).size(), "?")) + ")")) {
            for (List<Object> row : rows) {
                bind(insert, row);
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    List<List<Object>> query(Sql sql, IntFunction<Class<?>> classOfColumn) {
        try (PreparedStatement statement = prepare(sql);
                ResultSet result = statement.executeQuery()) {
            List<List<Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 0; column < result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getObject(column + 1, classOfColumn.apply(column)));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new AssertionError(String.join(";\n", history) + ";\n" + sql, e);
        }
    }

    String profile(Sql query) {
        return query(Sql.of("EXPLAIN ANALYZE ", query), column -> String.class).stream()
                .map(row -> (String) row.get(0))
                .collect(Collectors.joining("\n"));
    }

    /** All that it takes to see why a query went wrong. */
    String story(Sql query) {
        return String.join(";\n", history) + ";\n" + query + "\n" + profile(query);
    }

    static List<String> show(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(SqlType::show).collect(Collectors.joining(", ", "(", ")")))
                .toList();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private PreparedStatement prepare(Sql sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql.text());
        bind(statement, sql.parameters());
        return statement;
    }

    private static void bind(PreparedStatement statement, List<Object> values) throws SQLException {
        for (int i = 0; i < values.size(); i++) {
            statement.setObject(i + 1, values.get(i));
        }
    }
}
