package io.topn.engine.execute.topn;

import io.topn.engine.execute.scan.TableRead;
import io.topn.engine.storage.StoredColumn;
import java.util.List;

/**
 * What one run of an ordered scan is asked for.
 *
 * @param terms at least one; those that the filter fixes to one value are left out
 * @param late whether rows are ranked as bare positions, to be fetched afterwards
 */
record Ranking(TableRead table, List<SortTerm> terms, List<StoredColumn> outputs, boolean late) {
    private static final List<StoredColumn> ONLY_POSITION = List.of(StoredColumn.POSITION);

    /** The columns of the ranked rows. */
    List<StoredColumn> carried() {
        return late ? ONLY_POSITION : outputs;
    }

    /** What is read for every candidate. */
    List<StoredColumn> eagerColumns() {
        return late ? List.of() : outputs;
    }
}
