package io.topn.engine.error;

import org.jspecify.annotations.Nullable;

/** A failure with a SQLSTATE, and a message written for the user. */
public class TopNException extends RuntimeException {
    private final SqlState state;

    public TopNException(SqlState state, String message) {
        this(state, message, null);
    }

    public TopNException(SqlState state, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.state = state;
    }

    public SqlState state() {
        return state;
    }
}
