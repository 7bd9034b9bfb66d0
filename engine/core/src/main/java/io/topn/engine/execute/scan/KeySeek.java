package io.topn.engine.execute.scan;

import io.topn.engine.storage.PartView;
import io.topn.engine.storage.Reads;
import io.topn.engine.storage.Run;
import io.topn.engine.storage.SortedRun;
import io.topn.engine.storage.StoredOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ranges that a filter leaves of one stored order, located in each part when first needed. */
public final class KeySeek {
    /** With this many ranges, filtering a few rows for each is cheaper than seeking by every term. */
    private static final int MANY_RANGES = 16;

    private final List<PartView> parts;
    private final StoredOrder order;
    private final List<KeyRange> ranges;
    private final @Nullable Located[] located;
    private final @Nullable Located[] covered;

    /** The ranks {@code [from, to)} of a run, which are not empty. */
    public record Stretch(Run run, int from, int to) {}

    public record Located(List<Stretch> stretches, int rows) {}

    KeySeek(List<PartView> parts, StoredOrder order, Condition condition) {
        this.parts = parts;
        this.order = order;
        this.ranges = KeyRanges.of(condition, order);
        this.located = new Located[parts.size()];
        this.covered = ranges.size() < MANY_RANGES ? located : new Located[parts.size()];
    }

    public StoredOrder order() {
        return order;
    }

    public List<KeyRange> ranges() {
        return ranges;
    }

    /** Whether the filter says anything about the leading term. */
    public boolean narrows() {
        return ranges.size() != 1
                || ranges.get(0).low().prefixes().width()
                                + ranges.get(0).high().prefixes().width()
                        > 0;
    }

    /** The stretches of each run come in ascending order. Threads may locate different parts at once. */
    public Located locate(int part, Reads reads) {
        Located known = located[part];
        if (known == null) {
            known = find(part, false, reads);
            located[part] = known;
        }
        return known;
    }

    /** The same for a reader that needs no order, and whose filter will drop the few other rows that it may hold. */
    Located cover(int part, Reads reads) {
        if (ranges.size() < MANY_RANGES || located[part] != null) {
            return locate(part, reads);
        }
        Located known = covered[part];
        if (known == null) {
            known = find(part, true, reads);
            covered[part] = known;
        }
        return known;
    }

    private Located find(int part, boolean mayBeRough, Reads reads) {
        boolean roughly = mayBeRough;
        PartView view = parts.get(part);
        List<Stretch> stretches = new ArrayList<>();
        int rows = 0;
        for (Run run : view.part().runs(order, view.rowCount())) {
            SortedRun sorted = new SortedRun(view.part(), run, order);
            int passed = 0;
            for (KeyRange range : ranges) {
                SortedRun.Ranks near = roughly && range.isOneKey()
                        ? sorted.fewWithFirstTerm(
                                range.low().prefixes().column(0), range.low().row(), passed, reads)
                        : null;
                int from = near == null ? range.firstRank(sorted, reads) : near.from();
                int to = near == null ? range.endRank(sorted, from, run.size(), reads) : near.to();
                from = Math.max(from, passed);
                if (from < to) {
                    stretches.add(new Stretch(run, from, to));
                    rows += to - from;
                    passed = to;
                }
                // Once the first term has proved too common, trying it alone would only double the work.
                roughly &= near != null;
            }
        }
        return new Located(stretches, rows);
    }
}
