package io.topn.engine.bind;

import io.topn.engine.error.SqlState;
import io.topn.sql.tree.Expr;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where an expression stands, and so what it may hold. Whether it may hold aggregates is up to its {@link Scope}.
 *
 * @param name for errors
 * @param aliases the select list, by folded alias, for names that no column has
 * @param expands whether a function that returns a set of rows may be called
 */
record Clause(
        String name,
        @Nullable Subqueries subqueries,
        @Nullable Windows windows,
        Map<String, Expr> aliases,
        boolean expands) {
    static Clause plain(String name) {
        return new Clause(name, null, null, Map.of(), false);
    }

    static Clause of(String name, Subqueries subqueries) {
        return new Clause(name, subqueries, null, Map.of(), false);
    }

    /** For the arguments of an aggregate or a window function. */
    Clause inside(String function) {
        return new Clause("the arguments of " + function, subqueries, null, aliases, false);
    }

    Clause withoutAliases() {
        return new Clause(name, subqueries, windows, Map.of(), expands);
    }

    Subqueries requireSubqueries() {
        if (subqueries == null) {
            throw SqlState.FEATURE_NOT_SUPPORTED.error("a subquery is not supported in " + name);
        }
        return subqueries;
    }
}
