package io.topn.engine.optimize;

import io.topn.engine.plan.Plan;
import io.topn.engine.plan.With;
import java.util.Optional;

/** {@code TopN(With(table, body))} becomes {@code With(table, TopN(body))}, since the rows are the body's. */
final class PushTopNThroughWith implements Rule {
    @Override
    public Optional<Plan> apply(Plan plan) {
        if (plan instanceof TopN top && top.input() instanceof With with) {
            return Optional.of(new With(with.id(), with.definition(), top.withInput(with.body())));
        }
        return Optional.empty();
    }
}
