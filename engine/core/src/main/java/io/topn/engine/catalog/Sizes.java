package io.topn.engine.catalog;

import io.topn.engine.storage.Layout;

/** A table's size options, all in rows: {@code segment_rows}, {@code granule_rows}, {@code zone_rows}, {@code buffer_rows}. */
public record Sizes(int segmentRows, Layout layout, int bufferRows) {
    public static final Sizes DEFAULT = new Sizes(1 << 20, Layout.DEFAULT, 1 << 16);
}
