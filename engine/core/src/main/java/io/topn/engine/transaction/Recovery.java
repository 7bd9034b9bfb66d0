package io.topn.engine.transaction;

import io.topn.engine.catalog.Catalog;
import io.topn.engine.catalog.Piece;
import io.topn.engine.storage.log.Journal;
import io.topn.memory.MemoryBudget;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** Rebuilds the state from the manifest and the log. */
final class Recovery {
    private Recovery() {}

    static Snapshot recover(Journal journal, SegmentStore segments, Generators generators, MemoryBudget budget)
            throws IOException {
        List<Change> history = new ArrayList<>();
        if (!journal.replay(record -> history.addAll(ChangeCodec.decode(record)))) {
            journal.checkpoint(ChangeCodec.encode(List.of()), false);
        }
        return rebuild(history, 0, segments::open, generators, budget);
    }

    /** The state that a history leads to, numbered as the commit after a given one. It takes over what {@code segments} gives. */
    static Snapshot rebuild(
            List<Change> history,
            long commit,
            LongFunction<Piece> segments,
            Generators generators,
            MemoryBudget budget) {
        // The file of a part that was removed later may be gone, so such a part is never brought back.
        Set<Long> removed = history.stream()
                .filter(Change.RemovePart.class::isInstance)
                .map(change -> ((Change.RemovePart) change).part())
                .collect(Collectors.toSet());
        Revision revision = new Revision(new State(commit, Catalog.INITIAL, Map.of()), generators, budget);
        try {
            revision.edit(history.stream()
                    .filter(Change.Edit.class::isInstance)
                    .map(Change.Edit.class::cast)
                    .toList());
            for (Change change : history) {
                if (!(change instanceof Change.OfPart ofPart && removed.contains(ofPart.part()))) {
                    apply(change, revision, segments, generators);
                }
            }
            generators.keepThoseOf(revision.catalog());
            return new Snapshot(revision.build());
        } finally {
            revision.release();
        }
    }

    private static void apply(Change change, Revision revision, LongFunction<Piece> segments, Generators generators) {
        if (change instanceof Change.AddSegment add) {
            Piece segment = segments.apply(add.part());
            segment.held().keepFile(true);
            revision.addSegment(add.table(), segment);
            segment.held().release();
        } else if (change instanceof Change.Append append) {
            revision.append(append);
        } else if (change instanceof Change.Delete delete) {
            revision.delete(delete);
        } else if (change instanceof Change.Count count) {
            generators.restore(count);
        }
    }
}
