package io.topn.engine.profile;

import java.util.BitSet;

/** The granules of a table in the order of its parts, and those of which a scan read a row. Threads may share it. */
public final class GranuleMap {
    private static final int CELLS = 64;

    /** Where the granules of each part begin, then how many there are. */
    private final int[] starts;

    private final BitSet read = new BitSet();

    public GranuleMap(int[] granulesOfParts) {
        starts = new int[granulesOfParts.length + 1];
        for (int part = 0; part < granulesOfParts.length; part++) {
            starts[part + 1] = starts[part] + granulesOfParts[part];
        }
    }

    public synchronized void mark(int part, int granuleRows, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            // A buffer's run may hold rows that were added after the snapshot.
            int granule = starts[part] + rows[i] / granuleRows;
            if (granule < starts[part + 1]) {
                read.set(granule);
            }
        }
    }

    /** Takes in the map of a finished run of the same scan. */
    synchronized void addAll(GranuleMap finished) {
        read.or(finished.read);
    }

    /** A cell is {@code #} if all its granules were read, {@code +} if some were, and a dot if none was. */
    public synchronized String draw() {
        int total = starts[starts.length - 1];
        int cells = Math.min(CELLS, total);
        StringBuilder map = new StringBuilder("[");
        for (long cell = 0; cell < cells; cell++) {
            int from = (int) (cell * total / cells);
            int to = (int) ((cell + 1) * total / cells);
            int count = read.get(from, to).cardinality();
            map.append(count == 0 ? '.' : count == to - from ? '#' : '+');
        }
        return map + "] " + read.cardinality() + " of " + total + " read";
    }
}
