package io.topn.engine.transaction;

/** Asks that the statement be undone and run again on a newer snapshot. It keeps its locks, so it gets further each time. */
public final class Restart extends RuntimeException {
    public Restart() {
        super(null, null, false, false);
    }
}
