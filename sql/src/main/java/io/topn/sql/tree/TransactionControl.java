package io.topn.sql.tree;

import org.jspecify.annotations.Nullable;

/** A statement that starts, ends or marks a transaction. */
public sealed interface TransactionControl extends Statement {
    record Begin(Modes modes) implements TransactionControl {}

    record Commit() implements TransactionControl {}

    record Rollback() implements TransactionControl {}

    record Savepoint(String name) implements TransactionControl {}

    record RollbackTo(String savepoint) implements TransactionControl {}

    record Release(String savepoint) implements TransactionControl {}

    /** SET TRANSACTION, or SET SESSION CHARACTERISTICS AS TRANSACTION when {@code forSession}. */
    record SetModes(Modes modes, boolean forSession) implements TransactionControl {}

    /** Null where a mode was not written. */
    record Modes(@Nullable Level isolation, @Nullable Boolean readOnly) {}

    /** READ UNCOMMITTED is read as READ COMMITTED. */
    enum Level {
        READ_COMMITTED,
        REPEATABLE_READ,
        SERIALIZABLE
    }
}
