package io.topn.sql.tree;

import org.jspecify.annotations.Nullable;

/** What follows {@code ENGINE =} for a table that stores no rows. A null schema is {@code currentDatabase()}. */
public sealed interface TableEngine {
    record Distributed(
            String cluster,
            @Nullable String schema,
            String table,
            @Nullable Sourced<Expr> shardingKey) implements TableEngine {}

    record Merge(@Nullable String schema, String pattern) implements TableEngine {}
}
