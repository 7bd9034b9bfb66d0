package io.topn.engine.transaction;

import io.topn.engine.catalog.HeldPart;
import io.topn.engine.catalog.Piece;
import io.topn.engine.error.SqlState;
import io.topn.engine.storage.file.FileErrors;
import io.topn.engine.storage.file.Folder;
import io.topn.engine.storage.log.Journal;
import io.topn.memory.MemoryBudget;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which the state changes. Threads that commit while a write to the log is under way queue up, and the
 * first of them then commits for all, with one record and one sync.
 */
final class Committer {
    /** Adds a commit's changes to the latest state, or throws to refuse the commit. It may run on another thread. */
    interface Proposal {
        void propose(Revision revision);
    }

    private static final class Request {
        final Proposal proposal;
        final boolean sync;
        final Thread thread = Thread.currentThread();

        @Nullable
        Throwable failure;

        volatile boolean done;
        volatile boolean leads;

        Request(Proposal proposal, boolean sync) {
            this.proposal = proposal;
            this.sync = sync;
        }
    }

    private final Folder folder;
    private final @Nullable Journal journal;
    private final Generators generators;
    private final MemoryBudget budget;

    /** Guards itself and {@link #led}. */
    private final List<Request> queue = new ArrayList<>();

    private boolean led;

    /** Held while the state or the journal changes. Guards the fields below. */
    private final Object writing = new Object();

    /** Segments of commits that failed in the log. A crash could still bring those to life, until the next checkpoint. */
    private final List<HeldPart> inDoubt = new ArrayList<>();

    private volatile Snapshot current;
    private volatile long bytesSinceCheckpoint;
    private volatile boolean closed;

    /** An in-memory database has no journal. */
    Committer(Folder folder, @Nullable Journal journal, Generators generators, MemoryBudget budget, Snapshot initial) {
        this.folder = folder;
        this.journal = journal;
        this.generators = generators;
        this.budget = budget;
        this.current = initial;
    }

    /** The latest state, to look at. Reading its parts takes a {@link #pin}. */
    State latest() {
        return current.state();
    }

    Snapshot pin() {
        while (true) {
            requireOpen();
            Snapshot snapshot = current;
            if (snapshot.tryPin()) {
                return snapshot;
            }
        }
    }

    long bytesSinceCheckpoint() {
        return bytesSinceCheckpoint;
    }

    /** Returns once the commit is visible and, if {@code sync}, durable. An interrupt does not stop it. */
    void commit(Proposal proposal, boolean sync) {
        Request request = new Request(proposal, sync);
        synchronized (queue) {
            queue.add(request);
            request.leads = !led;
            led = true;
        }
        boolean interrupted = false;
        while (!request.done && !request.leads) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (request.leads) {
            lead();
        }
        if (interrupted) {
            request.thread.interrupt();
        }
        if (request.failure instanceof Error error) {
            throw error;
        }
        if (request.failure instanceof RuntimeException exception) {
            throw exception;
        }
    }

    private void lead() {
        List<Request> group;
        synchronized (queue) {
            group = List.copyOf(queue);
            queue.clear();
        }
        List<Revision> revisions = new ArrayList<>();
        try {
            synchronized (writing) {
                commitAll(group, revisions);
            }
        } catch (RuntimeException | Error e) {
            group.forEach(request -> request.failure = e);
        } finally {
            for (Request request : group) {
                request.done = true;
                if (!request.leads) {
                    LockSupport.unpark(request.thread);
                }
            }
            handOver();
            revisions.forEach(Revision::release);
        }
    }

    private void handOver() {
        synchronized (queue) {
            led = !queue.isEmpty();
            if (led) {
                queue.get(0).leads = true;
                LockSupport.unpark(queue.get(0).thread);
            }
        }
    }

    private void commitAll(List<Request> group, List<Revision> revisions) {
        requireOpen();
        State tip = current.state();
        List<Change> changes = new ArrayList<>();
        List<HeldPart> added = new ArrayList<>();
        boolean sync = false;
        boolean changesParts = false;
        for (Request request : group) {
            Revision revision = new Revision(tip, generators, budget);
            revisions.add(revision);
            try {
                request.proposal.propose(revision);
            } catch (RuntimeException e) {
                request.failure = e;
                continue;
            }
            tip = revision.build();
            changes.addAll(revision.changes());
            added.addAll(revision.added());
            changesParts |= revision.changesParts();
            sync |= request.sync;
        }
        log(changes, added, sync);
        if (changesParts) {
            publishParts(tip, added);
        } else {
            current = current.succeededBy(tip);
        }
    }

    private void log(List<Change> changes, List<HeldPart> added, boolean sync) {
        long bytes = 0;
        boolean addsFiles = false;
        boolean removesFiles = false;
        for (Change change : changes) {
            bytes += change instanceof Change.Append append ? append.rows().limit() : 0;
            addsFiles |= change instanceof Change.AddSegment;
            removesFiles |= change instanceof Change.RemovePart remove && !isBuffer(remove);
        }
        generators.addUnloggedTo(changes);
        if (journal != null && (sync || !changes.isEmpty())) {
            try {
                // A file may be deleted only once its removal is certain to survive.
                bytes = append(journal, changes, addsFiles, sync || removesFiles);
            } catch (IOException e) {
                keepInDoubt(changes, added);
                throw FileErrors.failed("commit to " + folder.location(), e);
            } catch (RuntimeException | Error e) {
                keepInDoubt(changes, added);
                throw e;
            }
        }
        bytesSinceCheckpoint = bytesSinceCheckpoint() + bytes;
    }

    /** Returns the size of the record. */
    private int append(Journal target, List<Change> changes, boolean addsFiles, boolean sync) throws IOException {
        if (!target.takesRecords()) {
            writeManifest(target, true);
        }
        if (addsFiles) {
            folder.sync();
        }
        byte[] record = ChangeCodec.encode(changes);
        target.append(record, sync);
        return record.length;
    }

    private void keepInDoubt(List<Change> changes, List<HeldPart> added) {
        generators.markUnlogged(changes);
        for (HeldPart part : added) {
            part.keepFile(true);
            part.retain();
            inDoubt.add(part);
        }
    }

    private boolean isBuffer(Change.RemovePart removal) {
        Piece piece = current.state().version(removal.table()).find(removal.part());
        return piece != null && piece.isBuffer();
    }

    private void publishParts(State next, List<HeldPart> added) {
        Snapshot previous = current;
        Set<HeldPart> kept = new HashSet<>(next.parts());
        Stream.concat(previous.state().parts().stream(), added.stream())
                .forEach(part -> part.keepFile(kept.contains(part)));
        current = new Snapshot(next);
        previous.close();
    }

    /** Puts a state that was made elsewhere in the place of the current one. */
    void replace(Snapshot next) {
        synchronized (writing) {
            Snapshot dropped = closed ? next : current;
            current = closed ? current : next;
            dropped.close();
        }
    }

    /** Runs an action while no commit does. */
    void exclusively(Runnable action) {
        synchronized (writing) {
            requireOpen();
            action.run();
        }
    }

    /** Replaces the history by the state that it led to. */
    void checkpoint() {
        exclusively(() -> {
            try {
                if (journal != null && !journal.isSettled()) {
                    writeManifest(journal, true);
                }
                bytesSinceCheckpoint = 0;
            } catch (IOException e) {
                throw FileErrors.failed("write a checkpoint in " + folder.location(), e);
            }
        });
    }

    void verifyJournal() {
        exclusively(() -> {
            try {
                if (journal != null) {
                    journal.verify();
                }
            } catch (IOException e) {
                throw FileErrors.failed("read " + folder.location(), e);
            }
        });
    }

    byte[] manifestOf(State state) {
        List<Change> changes = state.asChanges();
        generators.addAllTo(changes);
        return ChangeCodec.encode(changes);
    }

    private void writeManifest(Journal target, boolean newLog) throws IOException {
        target.checkpoint(manifestOf(current.state()), newLog);
        for (HeldPart part : inDoubt) {
            part.keepFile(false);
            part.release();
        }
        inDoubt.clear();
    }

    /** Leaves a manifest that needs no log. If that fails, the next opening recovers from the log. */
    void close() throws IOException {
        synchronized (writing) {
            closed = true;
            try (Journal closing = journal) {
                if (closing != null && (!closing.isSettled() || generators.anyUnlogged())) {
                    writeManifest(closing, false);
                }
            } finally {
                inDoubt.forEach(HeldPart::release);
                current.close();
            }
        }
    }

    private void requireOpen() {
        if (closed) {
            throw SqlState.ADMIN_SHUTDOWN.error("the database has been closed");
        }
    }
}
