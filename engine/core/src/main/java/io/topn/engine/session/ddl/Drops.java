package io.topn.engine.session.ddl;

import io.topn.engine.bind.Binder;
import io.topn.engine.bind.BoundQuery;
import io.topn.engine.catalog.Catalog;
import io.topn.engine.catalog.Cluster;
import io.topn.engine.catalog.Column;
import io.topn.engine.catalog.Definition;
import io.topn.engine.catalog.ForeignKey;
import io.topn.engine.catalog.KeyPart;
import io.topn.engine.catalog.Name;
import io.topn.engine.catalog.Schema;
import io.topn.engine.catalog.Sequence;
import io.topn.engine.catalog.Table;
import io.topn.engine.catalog.View;
import io.topn.engine.catalog.VirtualTable;
import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import io.topn.engine.execute.shard.ShardLink;
import io.topn.engine.transaction.Writes;
import io.topn.sql.Sql;
import io.topn.sql.tree.Ddl;
import io.topn.sql.tree.ObjectName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Removes definitions, and with CASCADE the foreign keys and views that depend on them. */
final class Drops {
    private final DdlEnvironment environment;
    private final Writes writes;
    private final boolean cascade;

    Drops(DdlEnvironment environment, boolean cascade) {
        this.environment = environment;
        this.writes = environment.writes();
        this.cascade = cascade;
    }

    void run(Ddl.Drop drop) {
        List<Definition> doomed = new ArrayList<>();
        for (ObjectName written : drop.names()) {
            Name name = Names.resolve(written, environment.settings());
            switch (drop.kind()) {
                case INDEX -> dropIndex(name, drop.ifExists());
                case SCHEMA -> {
                    if (!drop.ifExists()
                            || writes.catalog().findSchema(written.name()).isPresent()) {
                        doomed.addAll(withContents(Names.requireSchema(written.name(), writes.catalog())));
                    } else {
                        environment.skipped("schema \"" + written.name() + "\" does not exist");
                    }
                }
                case CLUSTER -> {
                    if (!drop.ifExists()
                            || writes.catalog()
                                    .find(Cluster.nameOf(written.name()))
                                    .isPresent()) {
                        ShardLink.requireAllowed(environment.settings());
                        doomed.addAll(withTables(Cluster.in(writes.catalog(), written.name())));
                    }
                }
                case TABLE ->
                    find(
                            name,
                            writes.catalog().find(name).orElse(null) instanceof VirtualTable
                                    ? VirtualTable.class
                                    : Table.class,
                            drop.ifExists(),
                            doomed);
                case VIEW -> find(name, View.class, drop.ifExists(), doomed);
                case SEQUENCE -> find(name, Sequence.class, drop.ifExists(), doomed);
            }
        }
        // All go first, so that what they need of each other stands in no one's way.
        for (Definition definition : doomed) {
            if (definition instanceof Table table) {
                writes.claims().claimTable(table);
                table.columns().forEach(this::dropIdentity);
            }
            writes.undefine(definition.name());
        }
        doomed.forEach(this::dropDependents);
    }

    private void find(Name name, Class<? extends Definition> kind, boolean ifExists, List<Definition> found) {
        Names.find(name, kind, ifExists, environment).ifPresent(found::add);
    }

    private List<Definition> withContents(Schema schema) {
        writes.claims().claimName(schema.name());
        writes.claims().requireLatestCatalog(new Name(Catalog.DEFAULT_SCHEMA, schema.label()));
        List<Definition> contents = writes.catalog().all(Definition.class).stream()
                .filter(definition -> Name.matches(definition.name().schema(), schema.label()))
                .toList();
        contents.forEach(
                definition -> requireCascade("schema \"" + schema.label() + "\"", "\"" + definition.name() + "\""));
        // The default schema is always there, so dropping it only empties it.
        return Name.matches(schema.label(), Catalog.DEFAULT_SCHEMA) ? contents : Constraints.plus(contents, schema);
    }

    private List<Definition> withTables(Cluster cluster) {
        writes.claims().claimName(cluster.name());
        writes.claims().requireLatestCatalog(cluster.name());
        List<Definition> tables = writes.catalog().all(Definition.class).stream()
                .filter(each -> each instanceof VirtualTable table
                        && table.engine() instanceof VirtualTable.Distributed engine
                        && Name.matches(engine.cluster(), cluster.label()))
                .toList();
        tables.forEach(
                table -> requireCascade("cluster \"" + cluster.label() + "\"", "table \"" + table.name() + "\""));
        return Constraints.plus(tables, cluster);
    }

    private void dropDependents(Definition dropped) {
        if (dropped instanceof Table table) {
            dropForeignKeys(table, key -> true, "table \"" + table.name() + "\"");
        } else if (dropped instanceof Sequence sequence) {
            for (Table table : writes.catalog().all(Table.class)) {
                if (table.columns().stream()
                        .anyMatch(column -> column.identity() != null
                                && column.identity().sequence().equals(sequence.name()))) {
                    throw SqlState.DEPENDENT_OBJECTS_STILL_EXIST.error("cannot drop sequence \"" + sequence.name()
                            + "\": it numbers an identity column of \"" + table.name() + "\"");
                }
            }
        }
        dropViews(dropped.name(), view -> true);
    }

    private void dropIdentity(Column column) {
        if (column.identity() != null) {
            writes.undefine(column.identity().sequence());
        }
    }

    private void dropIndex(Name name, boolean ifExists) {
        Optional<Table> owner = Names.tableOfIndex(name, writes.catalog());
        if (owner.isEmpty()) {
            environment.skipOrFail(ifExists, SqlState.UNDEFINED_OBJECT, "index \"" + name + "\" does not exist");
        }
        owner.ifPresent(table -> {
            writes.claims().claimTable(table);
            if (table.indexes().stream()
                    .anyMatch(index -> Name.matches(index.name(), name.name()) && index.isConstraint())) {
                throw SqlState.DEPENDENT_OBJECTS_STILL_EXIST.error(
                        "index \"" + name + "\" belongs to a constraint: use ALTER TABLE ... DROP CONSTRAINT");
            }
            dropConstraint(table, name.name(), false);
        });
    }

    void dropConstraint(Table table, String name, boolean ifExists) {
        if (!Names.hasConstraint(table, name)) {
            environment.skipOrFail(
                    ifExists,
                    SqlState.UNDEFINED_OBJECT,
                    "table \"" + table.name() + "\" has no constraint \"" + name + "\"");
        }
        redefine(
                table.withIndexes(without(table.indexes(), index -> Name.matches(index.name(), name)))
                        .withChecks(without(table.checks(), check -> Name.matches(check.name(), name)))
                        .withForeignKeys(without(table.foreignKeys(), key -> Name.matches(key.name(), name))),
                "constraint \"" + name + "\"");
    }

    /** The table's own indexes and constraints on the column go with it. Rows are rewritten only if it was in the sort key. */
    void dropColumn(Table table, Column column) {
        int id = column.id();
        if (table.columns().size() == 1
                || table.placement().uses(id)
                || (table.model().replaces() && KeyPart.columns(table.sortKey()).contains(id))) {
            throw SqlState.INVALID_TABLE_DEFINITION.error("cannot drop column \"" + column.name()
                    + "\": it is the only one, is in the UNIQUE KEY, or places the rows");
        }
        Catalog before = writes.catalog();
        dropIdentity(column);
        Table narrower = table.withColumns(without(table.columns(), other -> other.id() == id))
                .withSortKey(without(table.sortKey(), part -> part.column() == id), table.model())
                .withIndexes(without(table.indexes(), index -> index.columns().contains(id)))
                .withChecks(without(table.checks(), check -> check.columns().containsValue(id)))
                .withForeignKeys(
                        without(table.foreignKeys(), key -> key.columns().contains(id)));
        redefine(narrower, "column \"" + column.name() + "\"");
        if (narrower.sortKey().size() < table.sortKey().size()) {
            int[] kept = IntStream.rangeClosed(0, table.columns().size())
                    .filter(i -> i != table.ordinal(id))
                    .toArray();
            new Validation(environment).rewrite(table, narrower, rows -> rows.select(kept));
        }
        dropViews(
                table.name(),
                view -> isBroken(view) || !origins(view, writes.catalog()).equals(origins(view, before)));
    }

    /** The ids of the columns that a view shows as they are. A view of {@code *} still binds without one, but the others shift. */
    private List<Integer> origins(View view, Catalog catalog) {
        return bind(view, catalog).outputs().stream()
                .limit(view.columns().size())
                .map(output -> output.column() == null ? 0 : output.column().id())
                .toList();
    }

    private BoundQuery bind(View view, Catalog catalog) {
        return new Binder(catalog, view.searchSchema(), List.of(), environment.sources())
                .query(Sql.parseQuery(view.sql()));
    }

    private void redefine(Table table, String subject) {
        writes.define(table);
        dropForeignKeys(
                table,
                key -> table.uniqueKeys().stream().noneMatch(unique -> unique.isOn(key.parentColumns())),
                subject);
    }

    private void dropForeignKeys(Table parent, Predicate<ForeignKey> baseless, String subject) {
        for (Catalog.Reference reference : writes.catalog().referencesTo(parent)) {
            if (baseless.test(reference.key())) {
                requireCascade(
                        subject,
                        "foreign key \"" + reference.key().name() + "\" of table \""
                                + reference.child().name() + "\"");
                Table child = writes.catalog().table(reference.child().id());
                writes.claims().claimTable(child);
                writes.define(child.withForeignKeys(without(child.foreignKeys(), reference.key()::equals)));
            }
        }
    }

    /** Views are kept as text, so they do not follow a change to what they read. */
    void dropViewsBrokenBy(Name changed) {
        dropViews(changed, this::isBroken);
    }

    private void dropViews(Name read, Predicate<View> affected) {
        for (View view : writes.catalog().all(View.class)) {
            if (view.reads().contains(read)
                    && writes.catalog().find(view.name()).isPresent()
                    && affected.test(view)) {
                requireCascade("\"" + read + "\" as it is", "view \"" + view.name() + "\"");
                writes.undefine(view.name());
                dropViews(view.name(), unused -> true);
            }
        }
    }

    private boolean isBroken(View view) {
        try {
            return bind(view, writes.catalog()).outputs().size()
                    < view.columns().size();
        } catch (TopNException e) {
            return true;
        }
    }

    private void requireCascade(String subject, String dependent) {
        if (!cascade) {
            throw SqlState.DEPENDENT_OBJECTS_STILL_EXIST.error(
                    dependent + " depends on " + subject + ": drop that first, or drop with CASCADE");
        }
        environment.notice("the drop cascades to " + dependent);
    }

    private static <T> List<T> without(List<T> list, Predicate<T> unwanted) {
        return list.stream().filter(unwanted.negate()).toList();
    }
}
