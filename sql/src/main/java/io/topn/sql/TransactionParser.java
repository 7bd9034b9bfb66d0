package io.topn.sql;

import io.topn.sql.tree.TransactionControl;
import io.topn.sql.tree.TransactionControl.Level;

/** Statements that start, end or mark a transaction. */
final class TransactionParser {
    private final Tokens in;

    TransactionParser(Tokens in) {
        this.in = in;
    }

    TransactionControl statement() {
        String verb = in.next().key();
        if (verb.equals("SAVEPOINT")) {
            return new TransactionControl.Savepoint(in.name());
        }
        if (verb.equals("RELEASE")) {
            return new TransactionControl.Release(savepoint());
        }
        in.acceptAny("TRANSACTION", "WORK");
        return switch (verb) {
            case "BEGIN", "START" -> new TransactionControl.Begin(modes());
            case "COMMIT", "END" -> new TransactionControl.Commit();
            default ->
                in.accept("TO") ? new TransactionControl.RollbackTo(savepoint()) : new TransactionControl.Rollback();
        };
    }

    TransactionControl.Modes modes() {
        Level isolation = null;
        Boolean readOnly = null;
        do {
            if (in.accept("ISOLATION")) {
                in.expect("LEVEL");
                isolation = in.accept("READ", "UNCOMMITTED") ? Level.READ_COMMITTED : in.expectWordsOf(Level.values());
            } else if (in.accept("READ")) {
                readOnly = in.at("ONLY");
                if (!in.acceptAny("ONLY", "WRITE")) {
                    throw in.expected("ONLY or WRITE");
                }
            }
        } while (in.accept(",") || in.at("ISOLATION") || in.at("READ"));
        return new TransactionControl.Modes(isolation, readOnly);
    }

    private String savepoint() {
        in.accept("SAVEPOINT");
        return in.name();
    }
}
