package io.topn.memory.vector;

import java.util.Arrays;
import java.util.List;

/**
 * Sorts row numbers by several terms, most significant first. A term is fetched only for the rows that tie on all terms
 * before it, and only ranks inside a wanted window are put in order, so the same code selects a page and sorts a table.
 *
 * <p>Rows that tie on every term come in ascending order of row number.
 */
public final class RowSorter {
    /** Bytes are compared 7 at a time, which leaves a byte to say how many of them there are. */
    private static final int CHUNK = 7;

    private static final int SPANS_PER_CHECKPOINT = 1024;

    /** Supplies the values to sort by. */
    public interface Terms {
        /** The values of a term for the first {@code count} of {@code rows}. */
        Vector fetch(int term, int[] rows, int count);

        /** Called between the steps of a long sort, which it can end by throwing. */
        default void checkpoint() {}
    }

    private final int[] rows;
    private final int windowFrom;
    private final int windowTo;
    private final long[] keys;

    /** While a term is sorted, the index of each rank's value in the fetched vector. */
    private final int[] slots;

    private Spans ties = new Spans();

    private RowSorter(int count, int windowFrom, int windowTo) {
        this.rows = identity(count);
        this.windowFrom = windowFrom;
        this.windowTo = windowTo;
        this.keys = new long[count];
        this.slots = new int[count];
    }

    /** The rows of a batch, sorted by its leading columns in these directions. */
    public static int[] sort(Batch keys, List<SortOrder> orders) {
        return sort(
                keys.size(), orders, (term, rows, count) -> keys.column(term).gather(rows, count), 0, keys.size());
    }

    /**
     * A permutation of {@code [0, count)} in which the ranks in {@code [from, to)} hold the rows that a full sort would
     * put there. Earlier rows come before them and later rows after, in any order.
     */
    public static int[] sort(int count, List<SortOrder> orders, Terms terms, int from, int to) {
        RowSorter sorter = new RowSorter(count, from, to);
        sorter.keepIfUnsettled(sorter.ties, 0, count);
        for (int term = 0; term < orders.size() && sorter.ties.size > 0; term++) {
            sorter.refine(term, orders.get(term), terms);
        }
        for (int i = 0; i < sorter.ties.size; i += 2) {
            Arrays.sort(sorter.rows, sorter.ties.ends[i], sorter.ties.ends[i + 1]);
        }
        return sorter.rows;
    }

    public static int[] identity(int count) {
        int[] rows = new int[count];
        for (int i = 0; i < count; i++) {
            rows[i] = i;
        }
        return rows;
    }

    /** Orders each span of tied rows by one more term. */
    private void refine(int term, SortOrder order, Terms terms) {
        Spans spans = ties;
        ties = new Spans();
        int[] tied = new int[spans.covered];
        for (int i = 0, slot = 0; i < spans.size; i += 2) {
            for (int rank = spans.ends[i]; rank < spans.ends[i + 1]; rank++) {
                tied[slot] = rows[rank];
                slots[rank] = slot++;
            }
        }
        Vector values = terms.fetch(term, tied, tied.length);
        Spans unsettled = values.nulls() == null ? spans : setNullsAside(spans, values, order);
        for (int offset = 0; unsettled.size > 0; offset += CHUNK) {
            unsettled = sortByKeys(unsettled, values, order.descending(), offset, terms);
        }
        for (int i = 0; i < spans.size; i += 2) {
            for (int rank = spans.ends[i]; rank < spans.ends[i + 1]; rank++) {
                rows[rank] = tied[slots[rank]];
            }
        }
    }

    /** Moves the NULLs of each span to their end, as a tie, and returns the spans of the rest. */
    private Spans setNullsAside(Spans spans, Vector values, SortOrder order) {
        Spans rest = new Spans();
        for (int i = 0; i < spans.size; i += 2) {
            int from = spans.ends[i];
            int split = from;
            for (int rank = from; rank < spans.ends[i + 1]; rank++) {
                int slot = slots[rank];
                if (values.isNull(slot) == order.nullsFirst()) {
                    slots[rank] = slots[split];
                    slots[split++] = slot;
                }
            }
            keepIfUnsettled(order.nullsFirst() ? ties : rest, from, split);
            keepIfUnsettled(order.nullsFirst() ? rest : ties, split, spans.ends[i + 1]);
        }
        return rest;
    }

    /** Sorts each span by one long a row, and returns the spans of byte strings that need their next chunk. */
    private Spans sortByKeys(Spans spans, Vector values, boolean descending, int offset, Terms terms) {
        Spans longer = new Spans();
        long flip = descending ? -1 : 0;
        for (int i = 0; i < spans.size; i += 2) {
            int from = spans.ends[i];
            int to = spans.ends[i + 1];
            if (i % SPANS_PER_CHECKPOINT == 0) {
                terms.checkpoint();
            }
            loadKeys(values, from, to, offset, flip);
            PairSorter.sort(keys, slots, from, to, windowFrom, windowTo, terms);
            // Equal keys are adjacent wherever they reach into the window.
            int start = Math.max(from, windowFrom);
            while (start > from && keys[start - 1] == keys[start]) {
                start--;
            }
            for (int end; start < Math.min(to, windowTo); start = end) {
                end = start + 1;
                while (end < to && keys[end] == keys[start]) {
                    end++;
                }
                boolean continues = values instanceof BytesVector && ((keys[start] ^ flip) & 0xFF) > CHUNK;
                keepIfUnsettled(continues ? longer : ties, start, end);
            }
        }
        return longer;
    }

    private void loadKeys(Vector values, int from, int to, int offset, long flip) {
        if (values instanceof BytesVector bytes) {
            for (int rank = from; rank < to; rank++) {
                int start = bytes.start(slots[rank]) + offset;
                int end = bytes.end(slots[rank]);
                long chunk = (Order.word(bytes.data(), start, end) & ~0xFFL) | Math.min(end - start, CHUNK + 1);
                keys[rank] = chunk ^ Long.MIN_VALUE ^ flip;
            }
        } else {
            for (int rank = from; rank < to; rank++) {
                keys[rank] = Order.prefix(values, slots[rank]) ^ flip;
            }
        }
    }

    private void keepIfUnsettled(Spans spans, int from, int to) {
        if (to - from > 1 && Math.max(from, windowFrom) < Math.min(to, windowTo)) {
            spans.add(from, to);
        }
    }

    /** Ranges of ranks, as pairs of start and end. */
    private static final class Spans {
        int[] ends = new int[8];
        int size;
        int covered;

        void add(int from, int to) {
            if (size == ends.length) {
                ends = Arrays.copyOf(ends, 2 * size);
            }
            ends[size++] = from;
            ends[size++] = to;
            covered += to - from;
        }
    }
}
