package io.topn.engine.catalog;

import io.topn.engine.storage.Domain;
import io.topn.engine.storage.PartView;
import io.topn.engine.storage.Position;
import io.topn.engine.storage.Reads;
import io.topn.engine.storage.Run;
import io.topn.engine.storage.SortedRun;
import io.topn.engine.storage.Statistics;
import io.topn.engine.storage.StoredColumn;
import io.topn.engine.storage.StoredOrder;
import io.topn.engine.storage.buffer.HashChains;
import io.topn.engine.storage.buffer.WriteBuffer;
import io.topn.memory.vector.Batch;
import io.topn.memory.vector.Order;
import io.topn.memory.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the live rows that have given values in given columns: in a buffer by hash, in a segment by a stored order or a scan. */
public final class KeyFinder {
    /** About how many rows can be hashed in the time of one binary search. */
    private static final int ROWS_PER_SEARCH = 16;

    private final Table table;
    private final List<PartView> parts;
    private final List<StoredColumn> columns;
    private final Batch keys;
    private final Matches matches;
    private final Reads reads = new Reads(Reads.Phase.UPKEEP);
    private final long[] hashes;
    private @Nullable HashChains hashedKeys;

    private KeyFinder(Table table, List<PartView> parts, List<StoredColumn> columns, Batch keys) {
        this.table = table;
        this.parts = parts;
        this.columns = columns;
        this.keys = keys;
        this.matches = new Matches(keys.size());
        this.hashes = HashChains.hashRows(keys, 0);
    }

    /** NULL matches NULL. */
    public static Matches find(Table table, List<PartView> parts, List<Integer> columnIds, Batch keys) {
        return keys.size() == 0 || parts.isEmpty()
                ? new Matches(keys.size())
                : new KeyFinder(table, parts, table.storedColumns(columnIds), keys).findAll();
    }

    private Matches findAll() {
        Domain range = range(keys.column(0));
        for (int part = 0; part < parts.size(); part++) {
            PartView view = parts.get(part);
            if (view.part() instanceof WriteBuffer buffer) {
                // Keys that only grow, as most do, never need the buffer hashed.
                if (range.hasNulls() || buffer.reaches(columns.get(0), view.rowCount(), range.cuts(), 0)) {
                    probe(part, buffer);
                }
                continue;
            }
            Statistics statistics = view.part().column(columns.get(0)).statistics();
            if (statistics == null || range.overlaps(statistics.segment(), 0)) {
                StoredOrder order = keys.size() == 1 || (long) keys.size() * ROWS_PER_SEARCH < view.rowCount()
                        ? orderOfKey()
                        : null;
                if (order == null) {
                    scan(part);
                } else {
                    search(part, order);
                }
            }
        }
        return matches;
    }

    private static Domain range(Vector values) {
        if (values.size() == 1) {
            return Domain.points(values).withNulls(values.isNull(0));
        }
        int least = -1;
        int greatest = -1;
        boolean nulls = false;
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                nulls = true;
            } else {
                least = least < 0 || Order.compare(values, row, values, least) < 0 ? row : least;
                greatest = greatest < 0 || Order.compare(values, row, values, greatest) > 0 ? row : greatest;
            }
        }
        return least < 0
                ? Domain.of(values.kind(), false, true)
                : Domain.above(values.slice(least, least + 1), true)
                        .intersect(Domain.below(values.slice(greatest, greatest + 1), true))
                        .withNulls(nulls);
    }

    private @Nullable StoredOrder orderOfKey() {
        for (StoredOrder order : table.orders()) {
            int leading = 0;
            while (leading < columns.size()
                    && columns.contains(order.terms().get(leading).column())) {
                leading++;
            }
            if (leading == columns.size()) {
                return order;
            }
        }
        return null;
    }

    private void probe(int part, WriteBuffer buffer) {
        PartView view = parts.get(part);
        Matches candidates = new Matches(keys.size());
        buffer.withHashes(columns, view.rowCount(), rows -> {
            for (int key = 0; key < hashes.length; key++) {
                for (int row = rows.first(hashes[key]); row != HashChains.NONE; row = rows.next(row)) {
                    if (view.isLive(row)) {
                        candidates.add(key, Position.of(part, row));
                    }
                }
            }
        });
        if (candidates.size() > 0) {
            Batch values = StoredRows.read(parts, columns, candidates.positions());
            for (int i = 0; i < candidates.size(); i++) {
                if (Keys.same(keys, candidates.key(i), values, i)) {
                    matches.add(candidates.key(i), candidates.position(i));
                }
            }
        }
    }

    private void search(int part, StoredOrder order) {
        PartView view = parts.get(part);
        int[] inOrder = new int[columns.size()];
        Arrays.setAll(inOrder, term -> columns.indexOf(order.terms().get(term).column()));
        Batch ordered = keys.select(inOrder);
        for (Run run : view.part().runs(order, view.rowCount())) {
            SortedRun sorted = new SortedRun(view.part(), run, order);
            for (int key = 0; key < keys.size(); key++) {
                for (int rank = sorted.lowerBound(ordered, key, reads);
                        rank < run.size() && sorted.compare(rank, ordered, key, reads) == 0;
                        rank++) {
                    if (view.isLive(run.row(rank))) {
                        matches.add(key, Position.of(part, run.row(rank)));
                    }
                }
            }
        }
    }

    private void scan(int part) {
        HashChains wanted = hashedKeys();
        StoredRows.scan(parts, part, positions -> {
            Batch values = StoredRows.read(parts, columns, positions);
            long[] found = HashChains.hashRows(values, 0);
            for (int row = 0; row < found.length; row++) {
                for (int key = wanted.first(found[row]); key != HashChains.NONE; key = wanted.next(key)) {
                    if (Keys.same(keys, key, values, row)) {
                        matches.add(key, positions[row]);
                    }
                }
            }
        });
    }

    private HashChains hashedKeys() {
        if (hashedKeys == null) {
            hashedKeys = new HashChains();
            hashedKeys.reserve(hashes.length);
            for (long hash : hashes) {
                hashedKeys.add(hash);
            }
        }
        return hashedKeys;
    }
}
