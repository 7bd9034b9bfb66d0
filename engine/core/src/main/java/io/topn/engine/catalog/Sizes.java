package io.topn.engine.catalog;

import io.topn.engine.setting.Settings;
import io.topn.engine.storage.Layout;

/** A table's size options, all in rows: {@code segment_rows}, {@code granule_rows}, {@code zone_rows}, {@code buffer_rows}. */
public record Sizes(int segmentRows, Layout layout, int bufferRows) {
    public static final Sizes DEFAULT = of(Settings.DEFAULTS);

    public static Sizes of(Settings settings) {
        int granuleRows = settings.get(Settings.GRANULE_ROWS).intValue();
        int zoneRows = settings.get(Settings.ZONE_ROWS).intValue();
        Layout layout = zoneRows == 0 ? Layout.ofGranules(granuleRows) : new Layout(granuleRows, zoneRows);
        return new Sizes(
                settings.get(Settings.SEGMENT_ROWS).intValue(),
                layout,
                settings.get(Settings.BUFFER_ROWS).intValue());
    }
}
