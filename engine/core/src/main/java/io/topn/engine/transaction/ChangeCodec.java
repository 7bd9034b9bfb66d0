package io.topn.engine.transaction;

import io.topn.engine.storage.StoredColumn;
import io.topn.engine.storage.log.RecordReader;
import io.topn.engine.storage.log.RecordWriter;
import java.nio.ByteBuffer;
import java.util.List;

/** Lists of changes as bytes, as docs/format.md specifies them. */
final class ChangeCodec {
    private static final int DEFINE = 1;
    private static final int UNDEFINE = 2;
    private static final int ADD_SEGMENT = 3;
    private static final int APPEND = 4;
    private static final int DELETE = 5;
    private static final int REMOVE_PART = 6;
    private static final int COUNT = 7;

    private ChangeCodec() {}

    static byte[] encode(List<Change> changes) {
        RecordWriter out = new RecordWriter();
        out.list(changes, change -> write(out, change));
        return out.toBytes();
    }

    static List<Change> decode(byte[] record) {
        RecordReader in = new RecordReader(record);
        return in.list(() -> read(in));
    }

    private static void write(RecordWriter out, Change change) {
        if (change instanceof Change.Define define) {
            DefinitionCodec.write(out.tag(DEFINE), define.definition());
        } else if (change instanceof Change.Undefine undefine) {
            DefinitionCodec.write(out.tag(UNDEFINE), undefine.name());
        } else if (change instanceof Change.AddSegment add) {
            out.tag(ADD_SEGMENT).int32(add.table()).int64(add.part());
        } else if (change instanceof Change.Append append) {
            out.tag(APPEND).int32(append.table()).int64(append.part());
            out.list(append.columns(), column -> out.int32(column.id()).kind(column.kind()))
                    .bytes(append.rows().array());
        } else if (change instanceof Change.Delete delete) {
            out.tag(DELETE).int32(delete.table()).int64(delete.part()).bitmap(delete.rows());
        } else if (change instanceof Change.RemovePart remove) {
            out.tag(REMOVE_PART).int32(remove.table()).int64(remove.part());
        } else if (change instanceof Change.Count count) {
            out.tag(COUNT).int32(count.counter()).int64(count.value()).flag(count.used());
        }
    }

    private static Change read(RecordReader in) {
        int tag = in.tag();
        return switch (tag) {
            case DEFINE -> new Change.Define(DefinitionCodec.definition(in));
            case UNDEFINE -> new Change.Undefine(DefinitionCodec.name(in));
            case ADD_SEGMENT -> new Change.AddSegment(in.int32(), in.int64());
            case APPEND ->
                new Change.Append(
                        in.int32(),
                        in.int64(),
                        in.list(() -> new StoredColumn(in.int32(), in.kind())),
                        ByteBuffer.wrap(in.bytes()));
            case DELETE -> new Change.Delete(in.int32(), in.int64(), in.bitmap());
            case REMOVE_PART -> new Change.RemovePart(in.int32(), in.int64());
            case COUNT -> new Change.Count(in.int32(), in.int64(), in.flag());
            default -> throw RecordReader.unknown("change " + tag);
        };
    }
}
