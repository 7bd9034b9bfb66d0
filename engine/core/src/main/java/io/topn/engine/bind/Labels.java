package io.topn.engine.bind;

import io.topn.sql.tree.Expr;
import io.topn.sql.tree.QueryBody;
import io.topn.sql.tree.SelectItem;

/** The names that PostgreSQL gives to result columns that have no alias. */
final class Labels {
    private static final String NONE = "?column?";

    private Labels() {}

    static String of(Expr expr) {
        if (expr instanceof Expr.Column column) {
            return column.name();
        } else if (expr instanceof Expr.Call call) {
            return call.name();
        } else if (expr instanceof Expr.Cast cast) {
            String inner = of(cast.operand());
            return inner.equals(NONE) ? cast.type().name() : inner;
        } else if (expr instanceof Expr.Subscript subscript) {
            return of(subscript.array());
        } else if (expr instanceof Expr.Subquery subquery
                && subquery.query().body() instanceof QueryBody.Select select
                && select.items().get(0) instanceof SelectItem.Single item) {
            return item.alias() != null ? item.alias() : of(item.expression());
        } else if (expr instanceof Expr.Array || expr instanceof Expr.ArraySubquery) {
            return "array";
        }
        return expr instanceof Expr.Case ? "case" : expr instanceof Expr.Exists ? "exists" : NONE;
    }
}
