package io.topn.engine.transaction;

import io.topn.engine.catalog.Catalog;
import io.topn.engine.catalog.Definition;
import io.topn.engine.catalog.HeldPart;
import io.topn.engine.catalog.Name;
import io.topn.engine.catalog.Piece;
import io.topn.engine.catalog.RowSet;
import io.topn.engine.catalog.StoredRows;
import io.topn.engine.catalog.Table;
import io.topn.engine.catalog.TableVersion;
import io.topn.engine.storage.PartView;
import io.topn.engine.storage.StoredColumn;
import io.topn.engine.storage.buffer.RowFormat;
import io.topn.engine.storage.buffer.WriteBuffer;
import io.topn.memory.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.roaringbitmap.RoaringBitmap;

/**
 * How one statement changes its transaction. It enforces no constraint: the caller first takes the locks and makes the
 * checks that {@link #claims} offers.
 */
public final class Writes {
    private static final long MOST_BUFFER_BYTES = 16 << 20;

    private final Store store;
    private final Transaction transaction;
    private final StatementView view;
    private final Patience patience;
    private final Claims claims;

    Writes(Store store, Transaction transaction, StatementView view, Patience patience) {
        this.store = store;
        this.transaction = transaction;
        this.view = view;
        this.patience = patience;
        this.claims = new Claims(store, transaction, view.committed(), patience);
    }

    public Claims claims() {
        return claims;
    }

    public Generators generators() {
        return store.generators();
    }

    /** With this statement's own definitions so far. */
    public Catalog catalog() {
        return transaction.catalogOver(view.committed().catalog());
    }

    public void define(Definition definition) {
        claims.claimName(definition.name());
        transaction.edit(new Change.Define(definition), view.committed().catalog());
    }

    public void undefine(Name name) {
        claims.claimName(name);
        transaction.edit(new Change.Undefine(name), view.committed().catalog());
    }

    /** The table with this statement's own changes so far. */
    public TableVersion current(Table table) {
        return transaction.draft(table.id()).on(view.committed().version(table.id()));
    }

    public void delete(Table table, RowSet rows) {
        if (!rows.isEmpty()) {
            transaction.setDraft(
                    table.id(),
                    transaction
                            .draft(table.id())
                            .deleting(rows, view.committed().version(table.id())));
        }
    }

    /** Whether these rows are too many to pass through a buffer. */
    public boolean fillsSegment(Table table, Batch rows) {
        return rows.size() >= table.sizes().bufferRows() || (rows.size() > 1 && rows.retainedBytes() >= bufferBytes());
    }

    /** Adds rows, which have the table's stored columns, to the transaction's buffer. */
    public void buffer(Table table, Batch rows) {
        List<StoredColumn> columns = table.storedColumns();
        Draft draft = transaction.draft(table.id());
        List<Piece> own = draft.own().pieces();
        Piece piece = own.isEmpty() ? null : own.get(own.size() - 1);
        if (piece == null || !piece.buffers(columns)) {
            piece = new Piece(
                    HeldPart.of(new WriteBuffer(store.generators().nextPartId(), columns, store.budget())), 0);
            transaction.own(piece.held());
        }
        // Rows that were rolled back stay where they are, since an open result may be reading them.
        int rolledBackUpTo = piece.buffer().rowCount();
        piece.buffer().append(RowFormat.encode(rows));
        Piece grown = piece.grownTo(piece.buffer().rowCount());
        int rolledBackFrom = piece.view().rowCount();
        transaction.setDraft(
                table.id(),
                draft.with(List.of(
                        rolledBackFrom == rolledBackUpTo
                                ? grown
                                : grown.without(RoaringBitmap.bitmapOfRange(rolledBackFrom, rolledBackUpTo)))));
    }

    /** Whether the transaction's buffers for the table should become segments. */
    public boolean buffersAreFull(Table table) {
        long rows = 0;
        long bytes = 0;
        for (Piece piece : transaction.draft(table.id()).own().pieces()) {
            rows += piece.isBuffer() ? piece.view().rowCount() : 0;
            bytes += piece.isBuffer() ? piece.buffer().bytes() : 0;
        }
        return rows >= table.sizes().bufferRows() || bytes >= bufferBytes();
    }

    /** Removes the transaction's buffers for the table, and returns their visible rows. */
    public Batch takeBuffered(Table table) {
        List<Piece> buffers = transaction.draft(table.id()).own().pieces().stream()
                .filter(Piece::isBuffer)
                .toList();
        Set<Long> ids = buffers.stream().map(Piece::id).collect(Collectors.toSet());
        List<PartView> views = current(table).visible(table).stream()
                .filter(part -> ids.contains(part.part().id()))
                .toList();
        Batch rows = StoredRows.read(views, table.storedColumns(), StoredRows.live(views));
        delete(table, RowSet.of(buffers, Piece::liveRows));
        return rows;
    }

    /** Adds rows, which have the table's stored columns, as segments. */
    public void writeSegments(Table table, Batch rows) {
        addSegments(table, written -> store.segments().writeUnsorted(table, rows, patience.checkCancelled(), written));
    }

    /** Replaces each segment by one that stores all the table's orders. The table must be claimed. */
    public void rewriteSegments(Table table) {
        TableVersion version = current(table);
        // A superseded row is not copied: a flush that comes before this commit deletes only the original.
        List<PartView> visible = version.visible(table);
        for (int part = 0; part < visible.size(); part++) {
            Piece piece = version.pieces().get(part);
            if (!piece.isBuffer() && !table.orders().stream().allMatch(piece.segment()::stores)) {
                List<PartView> one = List.of(visible.get(part));
                long[] live = StoredRows.live(one);
                addSegments(
                        table,
                        written -> store.segments()
                                .write(
                                        table,
                                        live.length,
                                        (from, to) -> StoredRows.read(
                                                one, table.storedColumns(), Arrays.copyOfRange(live, from, to)),
                                        patience.checkCancelled(),
                                        written));
                delete(table, RowSet.of(List.of(piece), Piece::liveRows));
            }
        }
    }

    private void addSegments(Table table, Consumer<List<Piece>> writer) {
        List<Piece> written = new ArrayList<>();
        try {
            writer.accept(written);
        } finally {
            written.forEach(segment -> transaction.own(segment.held()));
        }
        transaction.setDraft(table.id(), transaction.draft(table.id()).with(written));
    }

    private long bufferBytes() {
        return Math.min(MOST_BUFFER_BYTES, store.budget().limit() / 32);
    }
}
