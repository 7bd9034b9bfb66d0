package io.topn.memory;

/** Work that does not fit in its {@link MemoryBudget}, or in one array. */
public final class MemoryLimitException extends RuntimeException {
    public MemoryLimitException(String message) {
        super(message);
    }
}
