package io.topn.engine.catalog;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/** Where compaction put the rows of one part. */
public final class Move {
    public static final int DROPPED = -1;

    private final List<HeldPart> targets;
    private final int[] starts;
    private final int[] ranks;

    /** For each row, {@code ranks} has its place among the rows of all the targets in turn, or {@link #DROPPED}. */
    public Move(List<Piece> targets, int[] ranks) {
        this.targets = targets.stream().map(Piece::held).toList();
        this.ranks = ranks;
        this.starts = new int[targets.size()];
        for (int i = 1; i < starts.length; i++) {
            starts[i] = starts[i - 1] + targets.get(i - 1).view().rowCount();
        }
    }

    Map<HeldPart, RoaringBitmap> apply(RoaringBitmap rows) {
        Map<HeldPart, RoaringBitmap> moved = new HashMap<>();
        for (int row : rows) {
            if (ranks[row] != DROPPED) {
                int found = Arrays.binarySearch(starts, ranks[row]);
                int target = found >= 0 ? found : -found - 2;
                moved.computeIfAbsent(targets.get(target), unused -> new RoaringBitmap())
                        .add(ranks[row] - starts[target]);
            }
        }
        return moved;
    }
}
