package io.topn.engine.storage.segment;

import io.topn.engine.storage.Reads;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Where the bytes of a segment come from. Thread-safe. */
public interface SegmentSource {
    int size();

    /** A little-endian buffer of exactly these bytes, which stays valid while the segment is in use. */
    ByteBuffer read(int offset, int length, Reads.Phase phase);

    /** Whether holding on to a buffer costs nothing, as with a mapping. If not, blocks are asked for at each use. */
    boolean isResident();

    /** All the bytes up to the limit of a mapping or another buffer. */
    static SegmentSource of(ByteBuffer bytes) {
        // One class of buffer for files and memory alike keeps the loads in the kernels inlined.
        ByteBuffer whole = bytes.asReadOnlyBuffer();
        return new SegmentSource() {
            @Override
            public int size() {
                return whole.limit();
            }

            @Override
            public ByteBuffer read(int offset, int length, Reads.Phase phase) {
                return whole.slice(offset, length).order(ByteOrder.LITTLE_ENDIAN);
            }

            @Override
            public boolean isResident() {
                return true;
            }
        };
    }
}
