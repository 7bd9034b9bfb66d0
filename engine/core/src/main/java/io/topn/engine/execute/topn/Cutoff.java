package io.topn.engine.execute.topn;

import io.topn.engine.execute.scan.TableRead;
import io.topn.engine.storage.Domain;
import io.topn.engine.storage.Reads;
import io.topn.memory.vector.RowSorter;
import io.topn.memory.vector.SortOrder;
import io.topn.memory.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The key of the k-th best row so far. No row after it can be among the best k. */
final class Cutoff {
    private final TableRead table;
    private final List<SortTerm> terms;
    private final long position;

    /** One row each. Later terms are read on the first tie, and a race between workers only reads one twice. */
    private final @Nullable Vector[] values;

    private final Domain firstTerm;
    private final BestKeys key;
    private final Reads reads;

    Cutoff(TableRead table, List<SortTerm> terms, Vector firstValue, long position, Reads reads) {
        this.table = table;
        this.terms = terms;
        this.position = position;
        this.reads = reads;
        this.values = new Vector[terms.size()];
        this.values[0] = firstValue;
        this.firstTerm = Domain.upTo(firstValue, terms.get(0).order());
        this.key = new BestKeys(terms, this::value);
    }

    BestKeys key() {
        return key;
    }

    /** The values of the first term with which a row may still win. A tie may, on a later term. */
    Domain firstTerm() {
        return firstTerm;
    }

    /**
     * The indexes, ascending, of the rows that come before the cutoff. A later term is read only for rows that tie with
     * it on all earlier ones.
     */
    int[] winners(int part, int[] rows, Vector firstValues, Reads workerReads) {
        int[] tied = RowSorter.identity(firstValues.size());
        int ties = firstTerm.select(firstValues, tied);
        int[] winners = new int[ties];
        int won = 0;
        for (int term = 0; ties > 0 && term < terms.size(); term++) {
            Vector compared = term == 0
                    ? firstValues.gather(tied, ties)
                    : terms.get(term).read(table, part, at(rows, tied, ties), ties, workerReads);
            SortOrder order = terms.get(term).order();
            Vector limit = value(term);
            int count = ties;
            ties = 0;
            for (int i = 0; i < count; i++) {
                int comparison = order.compare(compared, i, limit, 0);
                if (comparison < 0) {
                    winners[won++] = tied[i];
                } else if (comparison == 0) {
                    tied[ties++] = tied[i];
                }
            }
        }
        Arrays.sort(winners, 0, won);
        return Arrays.copyOf(winners, won);
    }

    static int[] at(int[] rows, int[] indexes, int count) {
        int[] picked = new int[count];
        for (int i = 0; i < count; i++) {
            picked[i] = rows[indexes[i]];
        }
        return picked;
    }

    private Vector value(int term) {
        Vector known = values[term];
        if (known == null) {
            synchronized (reads) {
                known = terms.get(term).read(table, new long[] {position}, reads);
            }
            values[term] = known;
        }
        return known;
    }
}
