package io.topn.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What yields a query's rows, before they are ordered and cut. A {@link Query} in parentheses is one too. */
public sealed interface QueryBody permits Query, QueryBody.Select, QueryBody.SetOperation, QueryBody.Values {
    /** Commas in FROM are cross joins. {@code distinct} is false under DISTINCT ON. */
    record Select(
            boolean distinct,
            List<Expr> distinctOn,
            List<SelectItem> items,
            @Nullable Relation from,
            @Nullable Expr where,
            List<Expr> groupBy,
            @Nullable Expr having,
            List<NamedWindow> windows,
            @Nullable Expr qualify)
            implements QueryBody {
        /** {@code SELECT * FROM table}, or only the named columns if there are any. */
        public static Select of(List<String> columns, Relation table) {
            List<SelectItem> items = columns.isEmpty()
                    ? List.of(new SelectItem.Star(List.of()))
                    : columns.stream()
                            .<SelectItem>map(name -> new SelectItem.Single(new Expr.Column(List.of(), name), null))
                            .toList();
            return new Select(false, List.of(), items, table, null, List.of(), null, List.of(), null);
        }
    }

    record NamedWindow(String name, WindowSpec definition) {}

    /** A chain of like unions is one node; INTERSECT and EXCEPT have two operands. */
    record SetOperation(SetOperator operator, boolean all, List<QueryBody> operands) implements QueryBody {}

    enum SetOperator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    record Values(List<List<Expr>> rows) implements QueryBody {}
}
