package io.topn.engine.catalog;

import io.topn.engine.storage.PartView;
import io.topn.engine.storage.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a table at one moment: its segments, then its write buffers. Immutable. */
public final class TableVersion {
    public static final TableVersion EMPTY = new TableVersion(Map.of(), 0, Superseded.NONE);

    private final Map<Long, Piece> byId;
    private final List<Piece> pieces;
    private final List<PartView> stored;
    private final long writtenAt;

    // Caches for merge-on-read. A race only does the work twice.
    private volatile Superseded superseded;
    private volatile @Nullable List<PartView> merged;

    private TableVersion(Map<Long, Piece> byId, long writtenAt, Superseded superseded) {
        this.byId = byId;
        this.writtenAt = writtenAt;
        this.superseded = superseded;
        this.pieces = new ArrayList<>(byId.values());
        pieces.sort(Comparator.comparing(Piece::isBuffer));
        this.stored = new ArrayList<>(pieces.size());
        for (Piece piece : pieces) {
            stored.add(piece.view());
        }
    }

    /** In the order by which a {@link Position} numbers them. */
    public List<Piece> pieces() {
        return pieces;
    }

    public @Nullable Piece find(long partId) {
        return byId.get(partId);
    }

    /** The number of the last commit that changed the rows, rather than only moving them. */
    public long writtenAt() {
        return writtenAt;
    }

    /** The parts with every row that is not deleted, whether or not a newer one has its key. */
    public List<PartView> stored() {
        return stored;
    }

    /** The parts as queries see them. */
    public List<PartView> visible(Table table) {
        if (table.model() != Model.MERGE_ON_READ) {
            return stored;
        }
        List<PartView> views = merged;
        if (views == null) {
            Superseded all = superseded.extendedTo(table, this);
            views = pieces.stream().map(all::hideIn).toList();
            superseded = all;
            merged = views;
        }
        return views;
    }

    /** The rows that are stored but not visible. */
    public RowSet superseded(Table table) {
        visible(table);
        return superseded.hidden();
    }

    public Editor edit() {
        return new Editor(this);
    }

    /** Makes the next version. It is not used again after {@link #build}. */
    public static final class Editor {
        private final Map<Long, Piece> byId;
        private long writtenAt;
        private Superseded superseded;

        private Editor(TableVersion base) {
            byId = new LinkedHashMap<>(base.byId);
            writtenAt = base.writtenAt;
            superseded = base.superseded;
        }

        /** Adds a piece, or replaces the one with its part. */
        public Editor put(Piece piece) {
            if (byId.put(piece.id(), piece) == null && !piece.isBuffer()) {
                // Superseded rows may have moved into the new segment.
                superseded = Superseded.NONE;
            }
            return this;
        }

        public Editor remove(long partId) {
            byId.remove(partId);
            return this;
        }

        public Editor writtenAt(long commit) {
            writtenAt = commit;
            return this;
        }

        public @Nullable Piece find(long partId) {
            return byId.get(partId);
        }

        public Collection<Piece> pieces() {
            return byId.values();
        }

        public TableVersion build() {
            return new TableVersion(byId, writtenAt, superseded);
        }
    }
}
