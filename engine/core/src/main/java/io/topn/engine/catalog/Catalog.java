package io.topn.engine.catalog;

import io.topn.engine.error.SqlState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Every definition of a database at one moment. A new instance is made only when a definition changes, so an instance
 * is the schema version: a plan bound against it holds for as long as statements see the same one.
 */
public final class Catalog {
    public static final String DEFAULT_SCHEMA = "public";
    public static final Catalog INITIAL = new Catalog(Map.of()).with(new Schema(DEFAULT_SCHEMA));

    private final Map<Name, Definition> definitions;
    private final Map<Integer, Table> tablesById = new HashMap<>();

    private final Map<Integer, List<Reference>> referencesByParent = new HashMap<>();

    private Catalog(Map<Name, Definition> definitions) {
        this.definitions = definitions;
        for (Definition definition : definitions.values()) {
            if (definition instanceof Table table) {
                tablesById.put(table.id(), table);
                for (ForeignKey key : table.foreignKeys()) {
                    referencesByParent
                            .computeIfAbsent(key.parentTable(), id -> new ArrayList<>())
                            .add(new Reference(table, key));
                }
            }
        }
    }

    public Optional<Definition> find(Name name) {
        return Optional.ofNullable(definitions.get(name));
    }

    public Optional<Schema> findSchema(String name) {
        return find(new Schema(name).name()).map(Schema.class::cast);
    }

    public Optional<Table> findTable(int id) {
        return Optional.ofNullable(tablesById.get(id));
    }

    public Table table(int id) {
        return findTable(id).orElseThrow(() -> SqlState.UNDEFINED_TABLE.error("the table has been dropped"));
    }

    public Table table(Name name) {
        return get(name, Table.class);
    }

    /** The definition with this name, or an error that says whether it is missing or of another kind. */
    public <T extends Definition> T get(Name name, Class<T> kind) {
        Definition found = definitions.get(name);
        if (kind.isInstance(found)) {
            return kind.cast(found);
        }
        String noun = Name.fold(kind.getSimpleName());
        throw found == null
                ? SqlState.UNDEFINED_TABLE.error(noun + " \"" + name + "\" does not exist")
                : SqlState.WRONG_OBJECT_TYPE.error("\"" + name + "\" is not a "
                        + (found instanceof VirtualTable && kind == Table.class ? "table that stores rows" : noun));
    }

    /** The definitions of one kind, oldest first. */
    public <T extends Definition> List<T> all(Class<T> kind) {
        return definitions.values().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** A foreign key with the table that declares it. */
    public record Reference(Table child, ForeignKey key) {}

    public List<Reference> referencesTo(Table parent) {
        return Collections.unmodifiableList(referencesByParent.getOrDefault(parent.id(), List.of()));
    }

    /** Adds a definition, or replaces the one that has its name. */
    public Catalog with(Definition definition) {
        return edited(all -> all.put(definition.name(), definition));
    }

    /** Makes any number of changes for the price of one copy. */
    public Catalog edited(Consumer<Map<Name, Definition>> changes) {
        Map<Name, Definition> changed = new LinkedHashMap<>(definitions);
        changes.accept(changed);
        return new Catalog(changed);
    }
}
