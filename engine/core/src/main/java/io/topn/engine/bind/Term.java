package io.topn.engine.bind;

import io.topn.engine.expression.Expression;
import io.topn.memory.vector.SortOrder;
import io.topn.sql.tree.OrderItem;
import java.util.List;

/** An expression to sort by. */
record Term(Expression value, SortOrder order) {
    static Term of(Expression value, OrderItem item) {
        return new Term(value, SortOrder.of(item.descending(), item.nullsFirst()));
    }

    static List<Expression> values(List<Term> terms) {
        return terms.stream().map(Term::value).toList();
    }
}
