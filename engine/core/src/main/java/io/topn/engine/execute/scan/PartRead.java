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

    /** Opens a granule: those of its zones that the key ranges reach, as bits. */
    public long zonesInRanges(Blocks zones, Tally tally) {
        tally.add(Metric.GRANULES_READ, 1);
        if (coversAll(zones)) {
            return -1L >>> (Long.SIZE - zones.size());
        }
        int[] kept = new int[zones.size()];
        return bits(kept, inRanges(zones, kept));
    }

    /** Those of the zones whose bounds allow a passing row. */
    public long keepByBounds(Blocks zones, long bits, Tally tally) {
        int[] items = new int[Long.bitCount(bits)];
        long left = bits;
        for (int i = 0; i < items.length; i++, left &= left - 1) {
            items[i] = Long.numberOfTrailingZeros(left);
        }
        int count = table.keepByBounds(zones, items, items.length);
        if (count == items.length) {
            return bits;
        }
        tally.add(
                Metric.ROWS_SKIPPED_BY_BOUNDS,
                ranges.count(zones.from(0), zones.to(zones.size() - 1)) - rowsIn(zones, items, count));
        return bits(items, count);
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

    private static long bits(int[] zones, int count) {
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits |= 1L << zones[i];
        }
        return bits;
    }

    private boolean coversAll(Blocks blocks) {
        int from = blocks.from(0);
        int to = blocks.to(blocks.size() - 1);
        return ranges.count(from, to) == to - from;
    }

    private int inRanges(Blocks blocks, int[] into) {
        boolean all = coversAll(blocks);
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
