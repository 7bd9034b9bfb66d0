package io.topn.engine.storage.segment;

import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import io.topn.engine.storage.Layout;
import io.topn.engine.storage.Prefetch;
import io.topn.engine.storage.Reads;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32C;

/** Finds the sections of a segment file, and hands out none whose checksum is wrong. */
final class SectionReader {
    static final int VERSION = 1;

    /** "TopN", little-endian. */
    static final int MAGIC = 0x4E706F54;

    private static final int TRAILER_BYTES = Extent.BYTES + 2 * Integer.BYTES;

    private final String name;
    private final SegmentSource source;
    private final Map<Section, Extent> directory = new LinkedHashMap<>();
    private final int rowCount;
    private final Layout layout;

    SectionReader(String name, SegmentSource source) {
        this.name = name;
        this.source = source;
        ByteBuffer trailer = read(
                new Extent(source.size() - TRAILER_BYTES - Integer.BYTES, TRAILER_BYTES),
                new Reads(Reads.Phase.UPKEEP));
        int version = trailer.getInt(Extent.BYTES);
        if (trailer.getInt(Extent.BYTES + Integer.BYTES) != MAGIC) {
            throw damaged("it is not a segment");
        }
        if (version > VERSION) {
            throw SqlState.FEATURE_NOT_SUPPORTED.error(name + " has segment format version " + version
                    + ", and this release reads up to version " + VERSION);
        }
        ByteBuffer entries = read(Extent.read(trailer, 0), new Reads(Reads.Phase.UPKEEP));
        rowCount = entries.getInt();
        layout = new Layout(entries.getInt(), entries.getInt());
        while (entries.hasRemaining()) {
            directory.put(
                    new Section(entries.getInt(), entries.getInt()), new Extent(entries.getInt(), entries.getInt()));
        }
    }

    int rowCount() {
        return rowCount;
    }

    Layout layout() {
        return layout;
    }

    int granules() {
        return Layout.pieces(rowCount, layout.granuleRows());
    }

    int rowsIn(int granule) {
        return Math.min(layout.granuleRows(), rowCount - granule * layout.granuleRows());
    }

    SegmentSource source() {
        return source;
    }

    void prefetch(Section section, Prefetch prefetch) {
        Extent extent = directory.get(section);
        if (extent != null) {
            prefetch(extent, prefetch);
        }
    }

    void prefetch(Extent extent, Prefetch prefetch) {
        prefetch.add(source, extent.offset(), extent.length() + Integer.BYTES);
    }

    Set<Section> sections() {
        return directory.keySet();
    }

    /** An empty buffer if there is no such section. */
    ByteBuffer read(Section section, Reads reads) {
        Extent extent = directory.get(section);
        return extent == null ? ByteBuffer.allocate(0) : read(extent, reads);
    }

    ByteBuffer read(Extent extent, Reads reads) {
        if (extent.offset() < 0
                || extent.length() < 0
                || (long) extent.offset() + extent.length() + Integer.BYTES > source.size()) {
            throw damaged("it is too short");
        }
        int length = extent.length() + Integer.BYTES;
        ByteBuffer bytes = source.read(extent.offset(), length, reads);
        boolean whole = isWhole(bytes);
        if (!whole && source.isRemote()) {
            // The damage may have been done on the way.
            source.forget(extent.offset(), length);
            bytes = source.read(extent.offset(), length, new Reads(Reads.Phase.FETCH, reads.bypassesCache()));
            whole = isWhole(bytes);
        }
        if (!whole) {
            throw damaged(
                    "the checksum of the " + extent.length() + " bytes at offset " + extent.offset() + " is wrong");
        }
        return bytes.limit(extent.length());
    }

    private static boolean isWhole(ByteBuffer section) {
        int end = section.limit() - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(section.slice(0, end));
        return (int) checksum.getValue() == section.getInt(end);
    }

    TopNException damaged(String why) {
        return SqlState.DATA_CORRUPTED.error(name + " is damaged: " + why);
    }

    int bytes() {
        return source.size();
    }
}
