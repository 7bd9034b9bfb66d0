package io.topn.engine.storage;

import io.topn.engine.error.SqlState;
import io.topn.engine.storage.segment.SegmentSource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * Ranges of remote segments that are about to be read. Neighbours become one request, and all requests run at once, so
 * that many small reads cost one round trip.
 */
public final class Prefetch {
    /** Fetching this many unwanted bytes takes less time than another request. */
    private static final int MAX_GAP = 48 << 10;

    private static final int MAX_REQUEST = 8 << 20;

    private final Reads reads;
    private final Map<SegmentSource, TreeMap<Integer, Integer>> endsByStart = new LinkedHashMap<>();

    /** The bytes of a source from an offset on. */
    record Fetched(SegmentSource source, int offset, CompletableFuture<ByteBuffer> bytes) {}

    public Prefetch(Reads reads) {
        this.reads = reads;
    }

    public Reads reads() {
        return reads;
    }

    public void add(SegmentSource source, int offset, int length) {
        endsByStart.computeIfAbsent(source, unused -> new TreeMap<>()).merge(offset, offset + length, Math::max);
    }

    /** Fetches what was added. The {@link Reads} hold the bytes until the next run. */
    public void run() {
        List<Fetched> started = new ArrayList<>();
        endsByStart.forEach((source, ranges) -> {
            while (!ranges.isEmpty()) {
                int start = ranges.firstKey();
                int end = start;
                while (!ranges.isEmpty() && ranges.firstKey() - end <= MAX_GAP && end - start < MAX_REQUEST) {
                    end = Math.max(end, ranges.pollFirstEntry().getValue());
                }
                started.add(new Fetched(source, start, source.start(start, end - start, reads)));
            }
        });
        endsByStart.clear();
        try {
            for (Fetched request : started) {
                request.bytes().get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SqlState.QUERY_CANCELED.error("the statement was cancelled because its thread was interrupted");
        }
        reads.hold(started);
    }
}
