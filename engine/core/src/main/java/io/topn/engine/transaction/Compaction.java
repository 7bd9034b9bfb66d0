package io.topn.engine.transaction;

import io.topn.engine.catalog.Move;
import io.topn.engine.catalog.Piece;
import io.topn.engine.catalog.RowSet;
import io.topn.engine.catalog.StoredRows;
import io.topn.engine.catalog.Table;
import io.topn.engine.catalog.TableVersion;
import io.topn.engine.profile.Flight;
import io.topn.engine.storage.Layout;
import io.topn.engine.storage.PartView;
import io.topn.engine.storage.Position;
import io.topn.engine.storage.Reads;
import io.topn.engine.storage.RunMerger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.roaringbitmap.RoaringBitmap;

/** Rewrites some parts of a table as new segments without dead rows, while transactions go on changing it. */
final class Compaction {
    private final Table table;
    private final TableVersion version;
    private final SegmentStore segments;
    private final Runnable checkCancelled;
    private final List<Piece> inputs = new ArrayList<>();
    private final List<PartView> views = new ArrayList<>();
    private final List<Piece> outputs = new ArrayList<>();

    /** For each row of each input, its place among the rows of the outputs. */
    private final int[][] ranks;

    /** The caller has the version pinned. The chosen parts are all buffers, or all segments of one cell. */
    Compaction(Table table, TableVersion version, List<Piece> chosen, SegmentStore segments, Runnable checkCancelled) {
        this.table = table;
        this.version = version;
        this.segments = segments;
        this.checkCancelled = checkCancelled;
        Set<Long> ids = chosen.stream().map(Piece::id).collect(Collectors.toSet());
        List<PartView> visible = version.visible(table);
        for (int i = 0; i < visible.size(); i++) {
            if (ids.contains(version.pieces().get(i).id())) {
                inputs.add(version.pieces().get(i));
                views.add(visible.get(i));
            }
        }
        ranks = new int[views.size()][];
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = new int[views.get(i).rowCount()];
            Arrays.fill(ranks[i], Move.DROPPED);
        }
    }

    /** Does nothing in the end if an input has left the table meanwhile. */
    void run(Committer committer, Parallelism parallelism) {
        long rows = views.stream().mapToLong(PartView::liveRows).sum();
        try {
            if (inputs.get(0).isBuffer()) {
                Flight.upkeep("flush", table.name().toString(), rows, this::flush);
            } else {
                Flight.upkeep("merge", table.name().toString(), rows, () -> merge(parallelism));
            }
            committer.commit(this::replaceInputs, false);
        } finally {
            outputs.forEach(output -> output.held().release());
        }
    }

    private void flush() {
        long[] positions = StoredRows.live(views);
        int[] sorted = segments.writeUnsorted(
                table, StoredRows.read(views, table.storedColumns(), positions), checkCancelled, outputs);
        for (int rank = 0; rank < sorted.length; rank++) {
            place(positions[sorted[rank]], rank);
        }
    }

    /** Each round settles the order of as many segments as there are threads, and then writes them side by side. */
    private void merge(Parallelism parallelism) {
        int total = Math.toIntExact(views.stream().mapToLong(PartView::liveRows).sum());
        int rowsEach = rowsPerSegment(total, parallelism.threads());
        RunMerger merger = RunMerger.ofLiveRows(views, table.orders().get(0), new Reads(Reads.Phase.UPKEEP));
        for (int done = 0; done < total; ) {
            List<long[]> round = new ArrayList<>();
            while (round.size() < parallelism.threads() && done < total) {
                long[] positions = take(merger, Math.min(rowsEach, total - done));
                for (long position : positions) {
                    place(position, done++);
                }
                round.add(positions);
            }
            List<List<Piece>> written =
                    round.stream().<List<Piece>>map(unused -> new ArrayList<>()).toList();
            try {
                parallelism
                        .runner()
                        .run(
                                round.size(),
                                task -> segments.write(
                                        table,
                                        round.get(task).length,
                                        (from, to) -> StoredRows.read(
                                                views,
                                                table.storedColumns(),
                                                Arrays.copyOfRange(round.get(task), from, to)),
                                        checkCancelled,
                                        written.get(task)));
            } finally {
                written.forEach(outputs::addAll);
            }
        }
    }

    /** Segments of even size in whole granules and, if there are several, as many as keeps every thread busy to the end. */
    private int rowsPerSegment(int total, int threads) {
        int most = table.sizes().segmentRows();
        int count = Math.max(1, Layout.pieces(total, most));
        int shared = count < threads ? count : Layout.pieces(count, threads) * threads;
        int granuleRows = table.sizes().layout().granuleRows();
        return Math.min(most, Layout.pieces(Layout.pieces(total, shared), granuleRows) * granuleRows);
    }

    private long[] take(RunMerger merger, int count) {
        long[] positions = new long[count];
        long[] some = new long[Math.min(count, Layout.MAX_GRANULE_ROWS)];
        for (int at = 0; at < count; at += some.length) {
            checkCancelled.run();
            System.arraycopy(some, 0, positions, at, merger.next(some, Math.min(some.length, count - at)));
        }
        return positions;
    }

    private void place(long position, int rank) {
        ranks[Position.part(position)][Position.row(position)] = rank;
    }

    private void replaceInputs(Revision revision) {
        TableVersion latest = revision.base().version(table.id());
        if (inputs.stream().anyMatch(input -> latest.find(input.id()) == null)) {
            return;
        }
        outputs.forEach(output -> revision.addSegment(table.id(), output));
        for (int i = 0; i < inputs.size(); i++) {
            inputs.get(i).held().movedTo(new Move(outputs, ranks[i]));
            revision.remove(table.id(), inputs.get(i).id());
        }
        RowSet deletedSince = RowSet.of(
                inputs,
                input -> RoaringBitmap.andNot(
                        Objects.requireNonNull(latest.find(input.id())).view().deleted(),
                        input.view().deleted()));
        // Once its rows are in a segment, nothing would hide what a merge-on-read buffer supersedes.
        revision.delete(table.id(), deletedSince.plus(version.superseded(table)));
    }
}
