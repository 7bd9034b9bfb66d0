package io.topn.engine.execute.topn;

import io.topn.engine.execute.scan.KeyRange;
import io.topn.engine.execute.scan.KeySeek;
import io.topn.engine.execute.scan.TableRead;
import io.topn.engine.storage.Domain;
import io.topn.engine.storage.Reads;
import io.topn.engine.storage.StoredColumn;
import io.topn.engine.storage.StoredOrder;
import io.topn.memory.vector.SortOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A stored order in which the passing rows of each key range, read one way, are sorted as the query asks.
 *
 * @param mergeTerms they order the passing rows as the query does, and all rows of a range as they are stored, since the
 *     merge lets an unfiltered row stand for those after it
 */
record OrderMatch(KeySeek seek, boolean reverse, List<StoredOrder.Term> mergeTerms) {
    /** With more ranges than this, merging them costs more than it saves. */
    private static final int MAX_RANGES = 4096;

    /** The best order to read in. Null if none fits, or another leaves so few rows that ranking those is cheaper. */
    static @Nullable OrderMatch choose(Ranking ranking, Set<StoredColumn> notNull, long wanted, Reads reads) {
        TableRead table = ranking.table();
        OrderMatch best = null;
        for (KeySeek seek : table.seeks()) {
            OrderMatch match = seek.ranges().size() > MAX_RANGES ? null : of(seek, ranking, notNull);
            if (match != null && (best == null || rows(seek, table, reads) < rows(best.seek, table, reads))) {
                best = match;
            }
        }
        for (KeySeek seek : table.seeks()) {
            if (best != null && !seek.equals(best.seek) && seek.narrows()) {
                double few = (double) rows(seek, table, reads);
                double many = (double) rows(best.seek, table, reads);
                // Reading in order would pass about many / few rows for each that it keeps.
                if (few * TableRead.COST_OF_SCATTERED_ROW < Math.min(many, (double) wanted * many / Math.max(1, few))) {
                    return null;
                }
            }
        }
        return best;
    }

    private static @Nullable OrderMatch of(KeySeek seek, Ranking ranking, Set<StoredColumn> notNull) {
        List<StoredOrder.Term> stored = seek.order().terms();
        int fixed = stored.size();
        for (KeyRange range : seek.ranges()) {
            fixed = Math.min(fixed, range.fixedTerms());
        }
        OrderMatch forward = of(seek, false, fixed, ranking, notNull);
        return forward != null ? forward : of(seek, true, fixed, ranking, notNull);
    }

    private static @Nullable OrderMatch of(
            KeySeek seek, boolean reverse, int fixed, Ranking ranking, Set<StoredColumn> notNull) {
        List<StoredOrder.Term> stored = seek.order().terms();
        List<StoredOrder.Term> mergeTerms = new ArrayList<>(stored.size());
        int next = fixed;
        for (SortTerm term : ranking.terms()) {
            StoredColumn column = term.value().column();
            int place = column == null ? -1 : placeOf(column, stored);
            if (column == null || place < 0) {
                return null;
            }
            if (place < fixed) {
                mergeTerms.add(new StoredOrder.Term(column, term.order()));
                continue;
            }
            while (next < place
                    && isSingle(ranking.table().domainOf(stored.get(next).column()))) {
                mergeTerms.add(directed(stored.get(next++), reverse));
            }
            StoredOrder.Term given = directed(stored.get(place), reverse);
            boolean noNulls = notNull.contains(column)
                    || (term.allowed() != null && !term.allowed().hasNulls());
            if (place != next++ || !agree(term.order(), given.order(), noNulls)) {
                return null;
            }
            mergeTerms.add(given);
        }
        return new OrderMatch(seek, reverse, mergeTerms);
    }

    private static StoredOrder.Term directed(StoredOrder.Term term, boolean reverse) {
        return reverse ? new StoredOrder.Term(term.column(), term.order().reversed()) : term;
    }

    static boolean isSingle(@Nullable Domain domain) {
        return domain != null && domain.isSingle();
    }

    private static boolean agree(SortOrder a, SortOrder b, boolean noNulls) {
        return a.descending() == b.descending() && (noNulls || a.nullsFirst() == b.nullsFirst());
    }

    private static int placeOf(StoredColumn column, List<StoredOrder.Term> terms) {
        for (int place = 0; place < terms.size(); place++) {
            if (terms.get(place).column().equals(column)) {
                return place;
            }
        }
        return -1;
    }

    private static long rows(KeySeek seek, TableRead table, Reads reads) {
        if (!seek.narrows()) {
            return table.storedRows();
        }
        long rows = 0;
        for (int part = 0; part < table.parts().size(); part++) {
            rows += table.mayMatch(part) ? seek.locate(part, reads).rows() : 0;
        }
        return rows;
    }
}
