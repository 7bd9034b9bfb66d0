package io.topn.engine.execute.scan;

import io.topn.engine.profile.Metric;
import io.topn.engine.storage.PartView;
import java.util.Arrays;

/**
 * What the key ranges leave of one part, and the steps that narrow it further.
 *
 * @param rows how many rows the ranges hold
 */
public record PartRead(TableRead table, int index, RowRanges ranges, int rows) {
    public PartView view() {
        return table.parts().get(index);
    }

    /** The granules that may hold a passing row, ascending. */
    public int[] granules(Tally tally) {
        Blocks granules = Blocks.granules(view());
        int[] kept = new int[granules.size()];
        int count = table.keepByBounds(granules, kept, inRanges(granules, kept));
        int withinBounds = rowsIn(granules, kept, count);
        count = table.keepByBloomFilters(granules, kept, count);
        tally.add(Metric.ROWS_SKIPPED_BY_BOUNDS, rows - withinBounds);
        tally.add(Metric.ROWS_SKIPPED_BY_BLOOM_FILTER, withinBounds - rowsIn(granules, kept, count));
        return Arrays.copyOf(kept, count);
    }

    /** The zones of a granule that may hold a passing row, as bits. */
    public long zones(Blocks zones, Tally tally) {
        int[] kept = new int[zones.size()];
        int before = inRanges(zones, kept);
        int count = table.keepByBounds(zones, kept, before);
        tally.add(Metric.GRANULES_READ, 1);
        if (count < before) {
            tally.add(
                    Metric.ROWS_SKIPPED_BY_BOUNDS,
                    ranges.count(zones.from(0), zones.to(zones.size() - 1)) - rowsIn(zones, kept, count));
        }
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits |= 1L << kept[i];
        }
        return bits;
    }

    /** Writes the rows of some zones, ascending, and counts them. */
    public int fill(Blocks zones, long bits, int[] into) {
        int count = 0;
        for (long left = bits; left != 0; ) {
            int first = Long.numberOfTrailingZeros(left);
            int last = first + Long.numberOfTrailingZeros(~(left >>> first)) - 1;
            count = ranges.fill(zones.from(first), zones.to(last), into, count);
            left &= -2L << last;
        }
        return count;
    }

    private int inRanges(Blocks blocks, int[] into) {
        int from = blocks.from(0);
        int to = blocks.to(blocks.size() - 1);
        boolean all = ranges.count(from, to) == to - from;
        int count = 0;
        for (int block = 0; block < blocks.size(); block++) {
            if (all || ranges.count(blocks.from(block), blocks.to(block)) > 0) {
                into[count++] = block;
            }
        }
        return count;
    }

    private int rowsIn(Blocks blocks, int[] items, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += ranges.count(blocks.from(items[i]), blocks.to(items[i]));
        }
        return sum;
    }
}
