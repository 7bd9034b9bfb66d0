package io.topn.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Loads rows into a table without SQL, in its connection's transaction. Defaults and constraints apply as to an INSERT.
 *
 * <p>Rows are held back and stored many at a time: when enough have gathered, on {@link #flush} and {@link #close}, and
 * before the connection executes a statement, sets a savepoint or commits. A rollback drops them. Under auto-commit, each
 * flush commits.
 */
public interface TopNAppender extends AutoCloseable {
    /**
     * Adds a row, with one value for each column: null, a string in the column's text form, or any object that
     * {@link java.sql.PreparedStatement#setObject(int, Object)} takes. A row with a value that does not fit is refused, and
     * the others stay.
     */
    void appendRow(@Nullable Object... values) throws SQLException;

    /** Stores the rows that are held back. If one breaks a constraint, none of them is stored, and the error says which they were. */
    void flush() throws SQLException;

    /** Flushes. It is safe to repeat. */
    @Override
    void close() throws SQLException;
}
