package io.topn.sql.tree;

import org.jspecify.annotations.Nullable;

/** The name of a table, view, index or sequence. */
public record ObjectName(@Nullable String schema, String name) {
    @Override
    public String toString() {
        return schema == null ? name : schema + "." + name;
    }
}
