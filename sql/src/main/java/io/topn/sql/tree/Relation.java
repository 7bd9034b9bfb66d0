package io.topn.sql.tree;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An item of a FROM clause. */
public sealed interface Relation {
    /** A table, view or common table expression. */
    record Named(ObjectName name) implements Relation {}

    record Derived(Query query, boolean lateral) implements Relation {}

    /** A table function. Its arguments always see the items to its left. */
    record Function(String name, List<Expr> arguments, boolean withOrdinality) implements Relation {}

    /** {@code FROM 'file'}, perhaps with COPY's options in parentheses. */
    record File(String path, Map<String, String> options) implements Relation {}

    /** {@code FROM (EXPLAIN ...)}. */
    record Explained(Command.Explain explain) implements Relation {}

    record Aliased(Relation relation, String alias, List<String> columns) implements Relation {}

    /** At most one of {@code on}, {@code using} and {@code natural} is given; with none, this is a cross join. */
    record Join(
            JoinKind kind,
            Relation left,
            Relation right,
            @Nullable Expr on,
            List<String> using,
            boolean natural) implements Relation {
        public static Join cross(Relation left, Relation right) {
            return new Join(JoinKind.INNER, left, right, null, List.of(), false);
        }
    }

    enum JoinKind {
        INNER,
        LEFT,
        RIGHT,
        FULL
    }
}
