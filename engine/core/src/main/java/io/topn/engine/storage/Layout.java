package io.topn.engine.storage;

import io.topn.engine.error.SqlState;

/** The sizes into which a segment is cut. */
public record Layout(int granuleRows, int zoneRows) {
    /** A scan keeps a granule's zones in the bits of one long. */
    public static final int MAX_ZONES = Long.SIZE;

    public static final int MAX_GRANULE_ROWS = 1 << 16;
    public static final Layout DEFAULT = ofGranules(8192);

    public Layout {
        if (granuleRows < 1 || granuleRows > MAX_GRANULE_ROWS) {
            throw SqlState.INVALID_PARAMETER_VALUE.error("granule_rows must be from 1 to " + MAX_GRANULE_ROWS);
        }
        if (zoneRows < smallestZone(granuleRows) || zoneRows > granuleRows) {
            throw SqlState.INVALID_PARAMETER_VALUE.error("with granule_rows = " + granuleRows
                    + ", zone_rows must be from " + smallestZone(granuleRows) + " to " + granuleRows);
        }
    }

    /** With as many zones as a granule can have. */
    public static Layout ofGranules(int granuleRows) {
        return new Layout(granuleRows, smallestZone(granuleRows));
    }

    /** How many pieces of {@code each} it takes to hold {@code total}. */
    public static int pieces(int total, int each) {
        return (int) ((total + (long) each - 1) / each);
    }

    private static int smallestZone(int granuleRows) {
        return pieces(granuleRows, MAX_ZONES);
    }
}
