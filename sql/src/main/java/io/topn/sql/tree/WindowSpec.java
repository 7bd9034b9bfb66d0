package io.topn.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows OVER. {@code base} names an entry of the WINDOW clause that this one extends. */
public record WindowSpec(
        @Nullable String base,
        List<Expr> partitionBy,
        List<OrderItem> orderBy,
        @Nullable Frame frame) {
    public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {}

    public record Bound(BoundKind kind, @Nullable Expr offset) {}

    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** In the order in which they lie in a partition. */
    public enum BoundKind {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }

    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }
}
