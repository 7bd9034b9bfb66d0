package io.topn.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionTest extends JdbcFixture {
    @Test
    void theDriverTakesOnlyItsOwnUrlsAndOptions() throws SQLException {
        Driver driver = DriverManager.getDriver("jdbc:topn:mem:");
        assertThat(driver.connect("jdbc:other:x", new Properties())).isNull();
        assertThat(driver.getPropertyInfo("jdbc:topn:mem:", null))
                .anyMatch(property -> property.name.equals("max_threads"));
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:topn:mem:;colour=red"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("colour");
        for (String foreign :
                List.of("mem:a?max_threads=1", "file:data", "~/data", ":memory:", "//localhost:5432/db")) {
            assertFails("08001", () -> driver.connect("jdbc:topn:" + foreign, new Properties()));
        }
        try (Connection named = DriverManager.getConnection("jdbc:topn:mem:", "ann", "secret")) {
            assertThat(named.getMetaData().getUserName()).isEqualTo("ann");
        }
    }

    @Test
    void aDataSourceOpensItsUrl(@TempDir Path folder) throws Exception {
        javax.sql.DataSource source = Class.forName("io.topn.jdbc.TopNDataSource")
                .asSubclass(javax.sql.DataSource.class)
                .getConstructor(String.class)
                .newInstance("jdbc:topn:" + folder);
        try (Connection first = source.getConnection()) {
            first.createStatement().execute("CREATE TABLE t (a int); INSERT INTO t VALUES (4)");
        }
        try (Connection second = source.getConnection()) {
            assertThat(lines(second.createStatement().executeQuery("SELECT a FROM t")))
                    .containsExactly("4");
        }
    }

    @Test
    void transactionsAndSavepointsUndoTheirWork() throws SQLException {
        statement.execute("CREATE TABLE t (a int PRIMARY KEY)");
        assertFails("25P01", connection::commit);
        connection.setAutoCommit(false);
        statement.execute("INSERT INTO t VALUES (1)");
        Savepoint first = connection.setSavepoint("same");
        statement.execute("INSERT INTO t VALUES (2)");
        Savepoint second = connection.setSavepoint("same");
        connection.rollback(first);
        assertFails("3B001", () -> connection.rollback(second));
        assertFails(
                SQLIntegrityConstraintViolationException.class,
                "23505",
                () -> statement.execute("INSERT INTO t VALUES (1)"));
        connection.releaseSavepoint(first);
        connection.commit();
        statement.execute("INSERT INTO t VALUES (3)");
        connection.rollback();
        statement.execute("INSERT INTO t VALUES (4)");
        connection.setAutoCommit(true);
        assertThat(query("SELECT a FROM t ORDER BY a")).containsExactly("1", "4");
    }

    @Test
    void modesSwitchOnALiveConnection() throws SQLException {
        assertThat(connection.getTransactionIsolation())
                .isEqualTo(connection.getMetaData().getDefaultTransactionIsolation());
        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
        connection.setReadOnly(true);
        assertFails("25006", () -> statement.execute("CREATE SCHEMA s"));
        connection.setReadOnly(false);
        statement.execute("CREATE SCHEMA s");
        connection.setSchema("s");
        statement.execute("CREATE TABLE t (a int)");
        assertThat(query("SELECT count(*) FROM s.t")).containsExactly("0");
    }

    @Test
    void closingClosesEverythingBelow() throws SQLException {
        ResultSet rows = row("SELECT 1");
        connection.abort(Runnable::run);
        assertThat(List.of(connection.isClosed(), statement.isClosed(), rows.isClosed()))
                .containsOnly(true);
        assertThat(connection.isValid(1)).isFalse();
        assertFails(SQLNonTransientConnectionException.class, "08003", connection::createStatement);
        assertThatThrownBy(rows::next).isInstanceOf(SQLException.class);
    }

    @Test
    void noErrorOfAStatementMakesAPoolDropTheConnection() throws SQLException {
        assertFails(SQLSyntaxErrorException.class, "42601", () -> statement.execute("SELEC 1"));
        assertFails(SQLDataException.class, "22012", () -> statement.executeQuery("SELECT 1 / 0"));
        assertFails(SQLFeatureNotSupportedException.class, "0A001", () -> connection.prepareCall("CALL x()"));
        assertThat(statement.getMaxRows()).isZero();
        statement.close();
        assertFails("55000", statement::getMaxRows);
        assertThat(connection.isValid(0)).isTrue();
    }

    @Test
    void setLocalLastsForTheTransaction() throws SQLException {
        assertFails("25P01", () -> statement.execute("SET LOCAL lock_timeout = 1"));
        statement.execute("BEGIN; SET LOCAL lock_timeout = 1; SET LOCAL lock_timeout = 2");
        assertThat(query("SHOW lock_timeout")).containsExactly("2");
        statement.execute("ROLLBACK");
        assertThat(query("SHOW lock_timeout")).containsExactly("10000");
        statement.execute("BEGIN; SET LOCAL lock_timeout = 1; SET lock_timeout = 3; COMMIT");
        assertThat(query("SHOW lock_timeout")).containsExactly("3");
    }
}
