package io.topn.jdbc;

/** How far a statement has got. Any thread may ask, through {@code statement.unwrap(StatementProgress.class)}. */
public interface StatementProgress {
    /** From tables and files, by the latest execution. */
    long rowsRead();

    /** From 0 to 1, of the file or the plain scans that it reads; NaN if it has none. A scan that skips rows ends early. */
    double shareRead();
}
