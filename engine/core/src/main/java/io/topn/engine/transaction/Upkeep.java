package io.topn.engine.transaction;

import io.topn.engine.catalog.Piece;
import io.topn.engine.catalog.Table;
import io.topn.engine.catalog.TableVersion;
import io.topn.engine.setting.Settings;
import io.topn.engine.storage.Layout;
import io.topn.memory.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * Keeps the buffers, the log, the overlap of segments and their dead space bounded. Flushes and merges have a thread
 * each, so that a long merge holds up no flush. When they fall behind, committing threads do the work themselves.
 */
final class Upkeep {
    private static final long MOST_LOG_BYTES = 32 << 20;
    private static final int MOST_BUFFERS = 4;
    private static final int MOST_SMALL_SEGMENTS_PER_CELL = 64;
    private static final long PAUSE_AFTER_FAILURE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int POLL_MILLIS = 10;

    /** Ends a merge that nobody asked for, because somebody waits. */
    private static final class Yield extends RuntimeException {
        Yield() {
            super(null, null, false, false);
        }
    }

    /** Keeps two threads from merging one table at once. */
    private static final class Turn {
        final ReentrantLock lock = new ReentrantLock();
        final AtomicInteger optimizers = new AtomicInteger();
    }

    private final Committer committer;
    private final SegmentStore segments;
    private final MemoryBudget budget;
    private final Supplier<Settings> settings;
    private final ReentrantLock flushing = new ReentrantLock();
    private final Map<Integer, Turn> turns = new ConcurrentHashMap<>();
    private final Set<Integer> toMerge = ConcurrentHashMap.newKeySet();
    private final Lane flusher = new Lane("topn-flush", () -> attempt(this::flushWhatIsDue));
    private final Lane merger = new Lane("topn-merge", () -> attempt(this::mergeWhatIsDue));
    private volatile boolean closing;
    private volatile long failedAt = System.nanoTime() - PAUSE_AFTER_FAILURE_NANOS;

    Upkeep(Committer committer, SegmentStore segments, MemoryBudget budget, Supplier<Settings> settings) {
        this.committer = committer;
        this.segments = segments;
        this.budget = budget;
        this.settings = settings;
    }

    static void report(String action, Throwable failure) {
        System.getLogger("io.topn")
                .log(System.Logger.Level.WARNING, "TopN could not " + action + ", and will try again: " + failure);
    }

    /** Never fails: the commit has succeeded. */
    void afterCommit(Map<Integer, Draft> written) {
        State state = committer.latest();
        boolean flushDue = committer.bytesSinceCheckpoint() > logLimit();
        boolean flushLate = committer.bytesSinceCheckpoint() > 2 * logLimit();
        boolean mergeDue = false;
        boolean mergeLate = false;
        for (Map.Entry<Integer, Draft> entry : written.entrySet()) {
            Table table = state.catalog().findTable(entry.getKey()).orElse(null);
            if (table != null) {
                TableVersion version = state.version(table.id());
                int waiting = buffersToFlush(table, version).size();
                flushDue |= waiting > 0;
                flushLate |= waiting >= MOST_BUFFERS;
                mergeDue |= leavesWork(entry.getValue(), version) && markForMerge(table, version);
                mergeLate |= toMerge.contains(table.id()) && isCrowded(table, version);
            }
        }
        boolean background = settings.get().get(Settings.BACKGROUND_UPKEEP);
        if (flushLate || (flushDue && !background)) {
            attempt(this::flushWhatIsDue);
        } else if (flushDue) {
            flusher.request();
        }
        if (!background) {
            attempt(this::mergeWhatIsDue);
        } else if (mergeDue) {
            merger.request();
        }
        if (mergeLate) {
            written.keySet().forEach(table -> attempt(() -> mergeOnce(table, Long.MAX_VALUE)));
        }
    }

    /** Whether a commit added a segment or left one sparse. */
    private static boolean leavesWork(Draft draft, TableVersion version) {
        for (Piece piece : draft.own().pieces()) {
            if (!piece.isBuffer()) {
                return true;
            }
        }
        return !draft.deleted().isEmpty()
                && version.pieces().stream().anyMatch(piece -> !piece.isBuffer() && MergePolicy.isSparse(piece));
    }

    private static boolean isCrowded(Table table, TableVersion version) {
        long most = (long) MOST_SMALL_SEGMENTS_PER_CELL
                * table.placement().buckets()
                * Math.max(1, table.placement().partitions().size());
        return version.pieces().size() > most
                && version.pieces().stream()
                                .filter(piece -> MergePolicy.isSmall(table, piece))
                                .count()
                        > most;
    }

    private boolean markForMerge(Table table, TableVersion version) {
        boolean due = settings.get().get(Settings.AUTO_COMPACTION) && MergePolicy.mayFindWork(version);
        if (due) {
            toMerge.add(table.id());
        }
        return due;
    }

    /** Every buffered byte was logged, so this bounds the buffers too. */
    private long logLimit() {
        return Math.min(MOST_LOG_BYTES, budget.limit() / 16);
    }

    /** Only a table's last buffer ever takes rows. */
    private static List<Piece> buffersToFlush(Table table, TableVersion version) {
        List<Piece> pieces = version.pieces();
        int from = pieces.size();
        while (from > 0 && pieces.get(from - 1).isBuffer()) {
            from--;
        }
        boolean lastIsOpen = from < pieces.size() && Revision.takesRows(table, pieces.get(pieces.size() - 1));
        return pieces.subList(from, pieces.size() - (lastIsOpen ? 1 : 0));
    }

    private void attempt(Runnable work) {
        try {
            if (!closing && System.nanoTime() - failedAt >= PAUSE_AFTER_FAILURE_NANOS) {
                work.run();
            }
        } catch (RuntimeException | OutOfMemoryError | InternalError e) {
            failedAt = System.nanoTime();
            report("finish its upkeep", e);
        }
    }

    private void flushWhatIsDue() {
        flushing.lock();
        try {
            if (committer.bytesSinceCheckpoint() > logLimit()) {
                checkpoint(() -> {});
            } else {
                flush(table -> false, () -> {});
            }
        } finally {
            flushing.unlock();
        }
    }

    void checkpoint(Runnable checkCancelled) {
        flush(table -> true, checkCancelled);
        committer.checkpoint();
    }

    /** Flushes the buffers that take no more rows, and all those of the chosen tables. */
    private void flush(IntPredicate whole, Runnable checkCancelled) {
        await(flushing, checkCancelled);
        try {
            List<Table> due = new ArrayList<>();
            committer.exclusively(() -> {
                State state = committer.latest();
                for (Table table : state.catalog().all(Table.class)) {
                    TableVersion version = state.version(table.id());
                    List<Piece> buffers = whole.test(table.id())
                            ? version.pieces().stream().filter(Piece::isBuffer).toList()
                            : buffersToFlush(table, version);
                    buffers.forEach(buffer -> buffer.held().seal());
                    if (!buffers.isEmpty()) {
                        due.add(table);
                    }
                }
            });
            for (Table table : due) {
                compact(
                        table.id(),
                        (current, version) -> version.pieces().stream()
                                .filter(piece -> piece.held().isSealed())
                                .toList(),
                        Parallelism.NONE,
                        checkCancelled);
                if (markForMerge(table, committer.latest().version(table.id()))
                        && settings.get().get(Settings.BACKGROUND_UPKEEP)) {
                    merger.request();
                }
            }
        } finally {
            flushing.unlock();
        }
    }

    /** One merge for each table in turn, so that none is starved. */
    private void mergeWhatIsDue() {
        while (!toMerge.isEmpty() && !closing) {
            for (int table : List.copyOf(toMerge)) {
                toMerge.remove(table);
                mergeOnce(table, Long.MAX_VALUE);
            }
        }
    }

    private boolean mergeOnce(int tableId, long mostRows) {
        Turn turn = turns.computeIfAbsent(tableId, unused -> new Turn());
        boolean last = closing;
        turn.lock.lock();
        try {
            return compact(
                    tableId,
                    (table, version) -> {
                        List<Piece> chosen =
                                turn.optimizers.get() > 0 ? List.of() : new MergePolicy(table).next(version);
                        if (chosen.isEmpty()
                                || chosen.stream()
                                                .mapToLong(piece -> piece.view().liveRows())
                                                .sum()
                                        > mostRows) {
                            return List.of();
                        }
                        toMerge.add(tableId);
                        return chosen;
                    },
                    Parallelism.NONE,
                    () -> {
                        if ((closing && !last) || turn.optimizers.get() > 0) {
                            throw new Yield();
                        }
                    });
        } catch (Yield e) {
            return false;
        } finally {
            turn.lock.unlock();
        }
    }

    /** Leaves the rows that were committed before the call in segments that do not overlap. */
    void optimize(int tableId, Parallelism parallelism, Runnable checkCancelled) {
        Turn turn = turns.computeIfAbsent(tableId, unused -> new Turn());
        turn.optimizers.incrementAndGet();
        try {
            flush(table -> table == tableId, checkCancelled);
            await(turn.lock, checkCancelled);
            try (Snapshot snapshot = committer.pin()) {
                TableVersion version = snapshot.state().version(tableId);
                snapshot.state()
                        .catalog()
                        .findTable(tableId)
                        .ifPresent(table -> new MergePolicy(table)
                                .full(version)
                                .forEach(merge -> new Compaction(table, version, merge, segments, checkCancelled)
                                        .run(committer, parallelism)));
            } finally {
                turn.lock.unlock();
            }
        } finally {
            turn.optimizers.decrementAndGet();
        }
    }

    /** Returns whether anything was chosen. */
    private boolean compact(
            int tableId,
            BiFunction<Table, TableVersion, List<Piece>> choice,
            Parallelism parallelism,
            Runnable checkCancelled) {
        try (Snapshot snapshot = committer.pin()) {
            Table table = snapshot.state().catalog().findTable(tableId).orElse(null);
            TableVersion version = snapshot.state().version(tableId);
            List<Piece> chosen = table == null ? List.of() : choice.apply(table, version);
            if (table == null || chosen.isEmpty()) {
                return false;
            }
            new Compaction(table, version, chosen, segments, checkCancelled).run(committer, parallelism);
            return true;
        }
    }

    private static void await(ReentrantLock lock, Runnable checkCancelled) {
        try {
            while (!lock.tryLock() && !lock.tryLock(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                checkCancelled.run();
            }
        } catch (InterruptedException e) {
            throw Locks.interrupted();
        }
    }

    void stop() {
        closing = true;
        flusher.close();
        merger.close();
    }

    /** After {@link #stop}: empties the buffers, and does the merges that are quick, so that short-lived processes leave few segments. */
    void tidy() {
        flush(table -> true, () -> {});
        for (int table : List.copyOf(toMerge)) {
            boolean merged = true;
            while (merged) {
                merged = mergeOnce(table, Layout.MAX_GRANULE_ROWS);
            }
        }
    }
}
