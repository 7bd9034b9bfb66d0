package io.topn.engine.transaction;

import io.topn.engine.catalog.HeldPart;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A committed state whose parts stay readable while it is pinned. Successive states with the same parts share one count
 * of pins, so that neither pinning nor an ordinary commit costs anything per part.
 */
final class Snapshot implements AutoCloseable {
    private final State state;
    private final List<HeldPart> parts;
    private final AtomicInteger pins;

    /** Holds the state's parts, and starts with one pin. */
    Snapshot(State state) {
        this(state, state.parts(), new AtomicInteger(1));
        parts.forEach(HeldPart::retain);
    }

    private Snapshot(State state, List<HeldPart> parts, AtomicInteger pins) {
        this.state = state;
        this.parts = parts;
        this.pins = pins;
    }

    State state() {
        return state;
    }

    /** Passes the caller's pin on to a state that has the same parts. */
    Snapshot succeededBy(State next) {
        return new Snapshot(next, parts, pins);
    }

    /** Fails if the last pin is gone. */
    boolean tryPin() {
        return pins.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    /** Another pin, for a caller that has one. */
    Snapshot pinAgain() {
        pins.incrementAndGet();
        return this;
    }

    /** Gives up one pin. */
    @Override
    public void close() {
        if (pins.decrementAndGet() == 0) {
            parts.forEach(HeldPart::release);
        }
    }
}
