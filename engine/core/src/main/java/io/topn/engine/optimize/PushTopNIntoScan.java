package io.topn.engine.optimize;

import io.topn.engine.expression.Expression;
import io.topn.engine.plan.OrderedScan;
import io.topn.engine.plan.Plan;
import io.topn.engine.plan.Plans;
import io.topn.engine.plan.Scan;
import io.topn.engine.plan.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code TopN(Scan)} becomes an {@link OrderedScan}, which can read in order, prune by a cutoff and fetch columns late. */
final class PushTopNIntoScan implements Rule {
    @Override
    public Optional<Plan> apply(Plan plan) {
        if (plan instanceof TopN top && top.input() instanceof Scan scan && !top.terms().isEmpty()) {
            // A repeated term, or one that is the same for every row, orders nothing.
            Set<Expression> seen = new HashSet<>();
            List<Term> terms = new ArrayList<>();
            int written = 0;
            for (int i = 0; i < top.terms().size(); i++) {
                Term term = top.terms().get(i);
                if (!Plans.ignores(term.value(), scan) && seen.add(term.value())) {
                    terms.add(term);
                    written += i < top.written() ? 1 : 0;
                }
            }
            return terms.isEmpty() ? Optional.empty() : Optional.of(new OrderedScan(scan, terms, written, top.page(), top.stops()));
        }
        return Optional.empty();
    }
}
