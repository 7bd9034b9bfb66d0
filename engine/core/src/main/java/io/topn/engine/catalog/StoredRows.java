package io.topn.engine.catalog;

import io.topn.engine.storage.Layout;
import io.topn.engine.storage.PartReader;
import io.topn.engine.storage.PartView;
import io.topn.engine.storage.Position;
import io.topn.engine.storage.Reads;
import io.topn.engine.storage.StoredColumn;
import io.topn.memory.vector.Batch;
import io.topn.memory.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Reads rows for the sake of changing, moving or checking them. */
public final class StoredRows {
    private static final List<StoredColumn> ID = List.of(StoredColumn.ROW_ID);

    private StoredRows() {}

    /** The positions may alternate between parts at every row, as those of a merge do, and each part is still read once. */
    public static Batch read(List<PartView> parts, List<StoredColumn> columns, long[] positions) {
        Reads reads = new Reads(Reads.Phase.UPKEEP);
        boolean grouped = true;
        for (int i = 1; i < positions.length && grouped; i++) {
            grouped = Position.part(positions[i - 1]) <= Position.part(positions[i]);
        }
        if (grouped) {
            return PartReader.read(parts, columns, positions, positions.length, reads);
        }
        int[] next = new int[parts.size() + 1];
        for (long position : positions) {
            next[Position.part(position) + 1]++;
        }
        for (int part = 1; part < next.length; part++) {
            next[part] += next[part - 1];
        }
        long[] byPart = new long[positions.length];
        int[] places = new int[positions.length];
        for (int i = 0; i < positions.length; i++) {
            places[i] = next[Position.part(positions[i])]++;
            byPart[places[i]] = positions[i];
        }
        return PartReader.read(parts, columns, byPart, byPart.length, reads).gather(places, places.length);
    }

    public static long[] ids(List<PartView> parts, long[] positions) {
        return LongVector.copyOf(read(parts, ID, positions).column(0));
    }

    public static long[] live(List<PartView> parts) {
        LongStream.Builder all = LongStream.builder();
        scan(parts, positions -> Arrays.stream(positions).forEach(all));
        return all.build().toArray();
    }

    /** Hands over the positions of all live rows, some at a time. */
    public static void scan(List<PartView> parts, Consumer<long[]> action) {
        for (int part = 0; part < parts.size(); part++) {
            scan(parts, part, action);
        }
    }

    public static void scan(List<PartView> parts, int part, Consumer<long[]> action) {
        PartView view = parts.get(part);
        int[] rows = new int[Math.min(view.rowCount(), Layout.DEFAULT.granuleRows())];
        for (int from = 0; from < view.rowCount(); from += rows.length) {
            for (int i = 0; i < rows.length; i++) {
                rows[i] = from + i;
            }
            int count = view.keepLive(rows, rows.length);
            if (count > 0) {
                action.accept(PartReader.positions(part, rows, count).values());
            }
        }
    }
}
