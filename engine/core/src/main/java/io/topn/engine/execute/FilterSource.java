package io.topn.engine.execute;

import io.topn.engine.expression.Evaluator;
import io.topn.engine.expression.Evaluators;
import io.topn.engine.plan.Filter;
import io.topn.memory.vector.Batch;
import io.topn.memory.vector.RowSorter;
import java.util.List;

/** Runs a {@link Filter}. */
final class FilterSource extends RowwiseSource {
    private final Filter plan;
    private final Evaluator predicate;

    FilterSource(Filter plan, Source input) {
        super(input);
        this.plan = plan;
        this.predicate = Evaluators.compile(plan.predicate(), plan.input().outputs());
    }

    @Override
    protected Batch apply(Batch batch, ExecutionContext context) {
        int[] rows = RowSorter.identity(batch.size());
        int count = Evaluators.selectTrue(predicate.evaluate(batch, context), rows);
        return count == batch.size() ? batch : batch.gather(rows, count);
    }

    @Override
    public List<String> describe(ExecutionContext context) {
        return List.of("Filter: " + plan.predicate());
    }
}
