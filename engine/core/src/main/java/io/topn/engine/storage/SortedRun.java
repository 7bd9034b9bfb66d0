package io.topn.engine.storage;

import io.topn.memory.vector.Batch;
import io.topn.memory.vector.Order;
import java.util.List;

/** A run with the columns of its order, so that it can be searched by key. */
public final class SortedRun {
    private final Part part;
    private final Run run;
    private final List<StoredOrder.Term> terms;

    public SortedRun(Part part, Run run, StoredOrder order) {
        this.part = part;
        this.run = run;
        this.terms = order.terms();
    }

    /** The first rank whose key is not before a row of {@code key}, which has a column for each of the leading terms. */
    public int lowerBound(Batch key, int row, Reads reads) {
        return rank(key, row, false, reads);
    }

    /** The first rank whose key is after it. */
    public int upperBound(Batch key, int row, Reads reads) {
        return rank(key, row, true, reads);
    }

    public int rank(Batch key, int row, boolean after, Reads reads) {
        int equalIsBefore = after ? 1 : 0;
        Batch fences = run.fences();
        if (key.width() == 0) {
            return after ? run.size() : 0;
        }
        if (fences == null) {
            return search(0, run.size(), 0, key, row, equalIsBefore, reads);
        }
        int passed = fencesBefore(fences, key, row, equalIsBefore);
        int start = (int) Math.min(run.size(), (long) (passed / 2) * part.granuleRows());
        if (passed % 2 == 0) {
            return start;
        }
        // Leading terms on which the granule's ends agree are the same all through it.
        int settled = 0;
        while (settled < key.width()
                && Order.same(fences.column(settled), passed - 1, fences.column(settled), passed)) {
            settled++;
        }
        return search(
                start + 1,
                Math.min(run.size(), start + part.granuleRows()) - 1,
                settled,
                key,
                row,
                equalIsBefore,
                reads);
    }

    /** Compares the key at a rank with a row of {@code key}. */
    public int compare(int rank, Batch key, int row, Reads reads) {
        return compare(rank, 0, key, row, reads);
    }

    private int compare(int rank, int firstTerm, Batch key, int row, Reads reads) {
        int stored = run.row(rank);
        int order = 0;
        for (int term = firstTerm; order == 0 && term < key.width(); term++) {
            order = part.column(terms.get(term).column())
                    .compare(stored, terms.get(term).order(), key.column(term), row, reads);
        }
        return order;
    }

    private int search(int from, int to, int firstTerm, Batch key, int row, int equalIsBefore, Reads reads) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(middle, firstTerm, key, row, reads) < equalIsBefore) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private int fencesBefore(Batch fences, Batch key, int row, int equalIsBefore) {
        // Most segments of a compacted table lie wholly on one side.
        if (compareFence(fences, 0, key, row) >= equalIsBefore) {
            return 0;
        }
        int high = fences.size() - 1;
        if (compareFence(fences, high, key, row) < equalIsBefore) {
            return fences.size();
        }
        int low = 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compareFence(fences, middle, key, row) < equalIsBefore) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private int compareFence(Batch fences, int fence, Batch key, int row) {
        int order = 0;
        for (int term = 0; order == 0 && term < key.width(); term++) {
            order = terms.get(term).order().compare(fences.column(term), fence, key.column(term), row);
        }
        return order;
    }
}
