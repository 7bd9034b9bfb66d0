package io.topn.engine.catalog;

/** A table's size options, all in rows: {@code segment_rows}, {@code granule_rows}, {@code zone_rows}, {@code buffer_rows}. */
public record Sizes(int segmentRows, int granuleRows, int zoneRows, int bufferRows) {
    public static final Sizes DEFAULT = new Sizes(1 << 20, 8192, 128, 1 << 16);
}
