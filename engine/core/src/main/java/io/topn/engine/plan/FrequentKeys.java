package io.topn.engine.plan;

import io.topn.engine.expression.Expression;
import io.topn.engine.expression.Variable;
import java.util.List;
import java.util.stream.Stream;

/**
 * One row: an array of values of a column, among which are all that could be on a page of its most frequent ones, NULL
 * aside. If no values stand out, it abandons the nearest enclosing {@link Attempt}.
 */
public record FrequentKeys(Plan input, Variable key, Page page, Variable array) implements Plan.Unary {
    @Override
    public List<Variable> outputs() {
        return List.of(array);
    }

    @Override
    public Plan withInput(Plan input) {
        return new FrequentKeys(input, key, page, array);
    }

    @Override
    public List<Expression> expressions() {
        return Stream.concat(Stream.of(key), page.expressions().stream()).toList();
    }
}
