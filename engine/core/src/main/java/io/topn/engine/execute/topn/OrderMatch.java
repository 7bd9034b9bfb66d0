package io.topn.engine.execute.topn;

import io.topn.engine.execute.scan.KeyRange;
import io.topn.engine.execute.scan.KeySeek;
import io.topn.engine.execute.scan.TableRead;
import io.topn.engine.storage.Domain;
import io.topn.engine.storage.Reads;
import io.topn.engine.storage.StoredColumn;
import io.topn.engine.storage.StoredOrder;
import io.topn.memory.vector.SortOrder;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A stored order in which each key range, read one way, is sorted as the query asks. */
record OrderMatch(KeySeek seek, boolean reverse) {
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
        int next = fixed;
        boolean forward = true;
        boolean backward = true;
        for (SortTerm term : ranking.terms()) {
            StoredColumn column = term.value().column();
            int place = column == null ? -1 : placeOf(column, stored);
            if (place < 0) {
                return null;
            }
            if (place < fixed) {
                continue;
            }
            while (next < place && isSingle(ranking.table().domainOf(stored.get(next).column()))) {
                next++;
            }
            if (place != next++) {
                return null;
            }
            SortOrder order = stored.get(place).order();
            boolean noNulls = notNull.contains(column) || (term.allowed() != null && !term.allowed().hasNulls());
            forward &= agree(term.order(), order, noNulls);
            backward &= agree(term.order(), order.reversed(), noNulls);
        }
        return forward || backward ? new OrderMatch(seek, !forward) : null;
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
