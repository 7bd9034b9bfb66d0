package io.topn.engine.storage;

import java.util.List;

/** Rows that are stored together and numbered from 0: a segment, or a write buffer. Thread-safe. */
public interface Part {
    /** Unique in its database, for life. */
    long id();

    /** A column that the part lacks reads as its {@link StoredColumn#fill}. */
    ColumnReader column(StoredColumn column);

    /**
     * Sorted runs that together hold each of the first {@code rowCount} rows once. They may hold later rows too, which
     * the caller skips.
     */
    List<Run> runs(StoredOrder order, int rowCount);

    /** The rows that one bound of {@link Statistics#granules} covers, and that a scan takes at a time. */
    default int granuleRows() {
        return Layout.DEFAULT.granuleRows();
    }

    /** The rows that one bound of {@link Statistics#zones} covers. A granule has at most 64 zones. */
    default int zoneRows() {
        return Layout.DEFAULT.zoneRows();
    }
}
