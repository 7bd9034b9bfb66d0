package io.topn.engine.transaction;

import io.topn.engine.catalog.Check;
import io.topn.engine.catalog.Cluster;
import io.topn.engine.catalog.Column;
import io.topn.engine.catalog.Definition;
import io.topn.engine.catalog.ForeignKey;
import io.topn.engine.catalog.Index;
import io.topn.engine.catalog.KeyPart;
import io.topn.engine.catalog.Model;
import io.topn.engine.catalog.Name;
import io.topn.engine.catalog.Placement;
import io.topn.engine.catalog.Schema;
import io.topn.engine.catalog.Sequence;
import io.topn.engine.catalog.Shard;
import io.topn.engine.catalog.Sizes;
import io.topn.engine.catalog.Table;
import io.topn.engine.catalog.View;
import io.topn.engine.catalog.VirtualTable;
import io.topn.engine.storage.Layout;
import io.topn.engine.storage.log.RecordReader;
import io.topn.engine.storage.log.RecordWriter;
import io.topn.engine.type.Type;
import io.topn.memory.vector.SortOrder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Definitions as bytes. Each reader follows its writer, and both follow the order of the record's components. */
final class DefinitionCodec {
    private static final int SCHEMA = 1;
    private static final int TABLE = 2;
    private static final int VIEW = 3;
    private static final int SEQUENCE = 4;
    private static final int CLUSTER = 5;
    private static final int DISTRIBUTED = 6;
    private static final int MERGE = 7;

    private DefinitionCodec() {}

    static void write(RecordWriter out, Definition definition) {
        if (definition instanceof Schema schema) {
            out.tag(SCHEMA).text(schema.label());
        } else if (definition instanceof Table table) {
            writeTable(out.tag(TABLE), table);
        } else if (definition instanceof View view) {
            write(out.tag(VIEW), view.name());
            out.list(view.columns(), out::text)
                    .text(view.sql())
                    .text(view.searchSchema())
                    .list(view.reads(), name -> write(out, name))
                    .list(view.horizons(), out::int32);
        } else if (definition instanceof Sequence sequence) {
            write(out.tag(SEQUENCE).int32(sequence.id()), sequence.name());
            write(out, sequence.type());
            out.int64(sequence.start())
                    .int64(sequence.first())
                    .int64(sequence.increment())
                    .int64(sequence.min())
                    .int64(sequence.max())
                    .flag(sequence.cycle());
        } else if (definition instanceof Cluster cluster) {
            out.tag(CLUSTER)
                    .text(cluster.label())
                    .list(
                            cluster.shards(),
                            shard -> out.text(shard.url())
                                    .optional(shard.user(), out::text)
                                    .optional(shard.password(), out::text)
                                    .optional(shard.passwordVariable(), out::text));
        } else if (definition instanceof VirtualTable table) {
            writeVirtual(out, table);
        }
    }

    static Definition definition(RecordReader in) {
        int tag = in.tag();
        return switch (tag) {
            case SCHEMA -> new Schema(in.text());
            case TABLE -> table(in);
            case VIEW ->
                new View(
                        name(in), in.list(in::text), in.text(), in.text(), in.list(() -> name(in)), in.list(in::int32));
            case SEQUENCE ->
                new Sequence(
                        in.int32(),
                        name(in),
                        type(in),
                        in.int64(),
                        in.int64(),
                        in.int64(),
                        in.int64(),
                        in.int64(),
                        in.flag());
            case CLUSTER -> cluster(in);
            case DISTRIBUTED ->
                new VirtualTable(
                        name(in),
                        in.list(() -> column(in)),
                        new VirtualTable.Distributed(in.text(), name(in), in.optional(in::text)));
            case MERGE ->
                new VirtualTable(name(in), in.list(() -> column(in)), new VirtualTable.Merge(in.text(), in.text()));
            default -> throw RecordReader.unknown("definition " + tag);
        };
    }

    static void write(RecordWriter out, Name name) {
        out.text(name.schema()).text(name.name());
    }

    static Name name(RecordReader in) {
        return new Name(in.text(), in.text());
    }

    private static void write(RecordWriter out, Type type) {
        out.choice(type.id())
                .int32(type.precision())
                .int32(type.scale())
                .optional(type.element(), element -> write(out, element));
    }

    private static Type type(RecordReader in) {
        return new Type(in.choice(Type.Id.class), in.int32(), in.int32(), in.optional(() -> type(in)));
    }

    private static Cluster cluster(RecordReader in) {
        String label = in.text();
        AtomicInteger number = new AtomicInteger();
        return new Cluster(
                label,
                in.list(() -> new Shard(
                        label,
                        number.incrementAndGet(),
                        in.text(),
                        in.optional(in::text),
                        in.optional(in::text),
                        in.optional(in::text))));
    }

    private static void writeVirtual(RecordWriter out, VirtualTable table) {
        write(out.tag(table.engine() instanceof VirtualTable.Merge ? MERGE : DISTRIBUTED), table.name());
        out.list(table.columns(), column -> write(out, column));
        if (table.engine() instanceof VirtualTable.Merge merge) {
            out.text(merge.schema()).text(merge.pattern());
        } else if (table.engine() instanceof VirtualTable.Distributed distributed) {
            write(out.text(distributed.cluster()), distributed.target());
            out.optional(distributed.shardingKey(), out::text);
        }
    }

    private static void writeTable(RecordWriter out, Table table) {
        write(out.int32(table.id()), table.name());
        out.list(table.columns(), column -> write(out, column)).int32(table.nextColumnId());
        write(out, table.sortKey());
        out.choice(table.model());
        out.list(table.indexes(), index -> write(out.text(index.name()).choice(index.role()), index.key()));
        out.list(
                table.checks(),
                check -> out.text(check.name())
                        .text(check.sql())
                        .text(check.table())
                        .list(
                                check.columns().entrySet(),
                                read -> out.text(read.getKey()).int32(read.getValue())));
        out.list(
                table.foreignKeys(),
                key -> out.text(key.name())
                        .list(key.columns(), out::int32)
                        .int32(key.parentTable())
                        .list(key.parentColumns(), out::int32)
                        .choice(key.onDelete())
                        .choice(key.onUpdate()));
        write(out, table.placement());
        Sizes sizes = table.sizes();
        out.int32(sizes.segmentRows())
                .int32(sizes.layout().granuleRows())
                .int32(sizes.layout().zoneRows())
                .int32(sizes.bufferRows());
    }

    private static Table table(RecordReader in) {
        return new Table(
                in.int32(),
                name(in),
                in.list(() -> column(in)),
                in.int32(),
                key(in),
                in.choice(Model.class),
                in.list(() -> new Index(in.text(), in.choice(Index.Role.class), key(in))),
                in.list(() -> new Check(
                        in.text(),
                        in.text(),
                        in.text(),
                        in.list(() -> Map.entry(in.text(), in.int32())).stream()
                                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)))),
                in.list(() -> new ForeignKey(
                        in.text(),
                        in.list(in::int32),
                        in.int32(),
                        in.list(in::int32),
                        in.choice(ForeignKey.Action.class),
                        in.choice(ForeignKey.Action.class))),
                placement(in),
                new Sizes(in.int32(), new Layout(in.int32(), in.int32()), in.int32()));
    }

    private static void write(RecordWriter out, Column column) {
        write(out.int32(column.id()).text(column.name()), column.type());
        out.flag(column.notNull()).optional(column.defaultSql(), out::text);
        out.optional(column.identity(), identity -> {
            write(out, identity.sequence());
            out.flag(identity.always());
        });
        out.scalar(column.fill());
    }

    private static Column column(RecordReader in) {
        return new Column(
                in.int32(),
                in.text(),
                type(in),
                in.flag(),
                in.optional(in::text),
                in.optional(() -> new Column.Identity(name(in), in.flag())),
                in.scalar());
    }

    private static void write(RecordWriter out, List<KeyPart> key) {
        out.list(key, part -> out.int32(part.column()).choice(part.order()));
    }

    private static List<KeyPart> key(RecordReader in) {
        return in.list(() -> new KeyPart(in.int32(), in.choice(SortOrder.class)));
    }

    private static void write(RecordWriter out, Placement placement) {
        out.list(placement.partitionColumns(), out::int32);
        out.list(
                placement.partitions(),
                partition -> out.text(partition.name())
                        .optional(partition.from(), from -> out.list(from, out::scalar))
                        .list(partition.lessThan(), out::scalar));
        out.list(placement.bucketColumns(), out::int32).int32(placement.buckets());
    }

    private static Placement placement(RecordReader in) {
        return new Placement(
                in.list(in::int32),
                in.list(() -> new Placement.Partition(
                        in.text(), in.optional(() -> in.list(in::scalar)), in.list(in::scalar))),
                in.list(in::int32),
                in.int32());
    }
}
