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
    private final List<PartView> parts;
    private final StoredOrder order;
    private final List<KeyRange> ranges;
    private final @Nullable Located[] located;

    /** The ranks {@code [from, to)} of a run, which are not empty. */
    public record Stretch(Run run, int from, int to) {}

    public record Located(List<Stretch> stretches, int rows) {}

    KeySeek(List<PartView> parts, StoredOrder order, Condition condition) {
        this.parts = parts;
        this.order = order;
        this.ranges = KeyRanges.of(condition, order);
        this.located = new Located[parts.size()];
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
        if (known != null) {
            return known;
        }
        PartView view = parts.get(part);
        List<Stretch> stretches = new ArrayList<>();
        int rows = 0;
        for (Run run : view.part().runs(order, view.rowCount())) {
            SortedRun sorted = new SortedRun(view.part(), run, order);
            for (KeyRange range : ranges) {
                int from = range.firstRank(sorted, reads);
                int to = range.endRank(sorted, from, run.size(), reads);
                if (from < to) {
                    stretches.add(new Stretch(run, from, to));
                    rows += to - from;
                }
            }
        }
        known = new Located(stretches, rows);
        located[part] = known;
        return known;
    }
}
