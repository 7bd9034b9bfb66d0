package io.topn.tck.clients;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jooq.SQLDialect;
import org.jooq.conf.NestedCollectionEmulation;
import org.jooq.conf.Settings;

/** Plain JDBC, to arrange and to check what a client does. */
final class Sql {
    private Sql() {}

    static void run(String url, String script) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(script);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    static List<String> column(String url, String query) {
        try (Connection connection = DriverManager.getConnection(url);
                ResultSet rows = connection.createStatement().executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** jOOQ cannot read the MULTISET that its DEFAULT dialect writes unless it is told to use JSON. */
    static Settings multisetsIn(SQLDialect dialect) {
        return dialect == SQLDialect.DEFAULT
                ? new Settings().withEmulateMultiset(NestedCollectionEmulation.JSON)
                : new Settings();
    }
}
