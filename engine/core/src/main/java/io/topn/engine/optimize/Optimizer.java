package io.topn.engine.optimize;

import io.topn.engine.catalog.Table;
import io.topn.engine.plan.Plan;
import io.topn.engine.plan.Variables;
import io.topn.engine.setting.Settings;
import java.util.List;
import java.util.function.ToLongFunction;

/** Runs the rules, in stages. */
public final class Optimizer {
    private Optimizer() {}

    /**
     * A plan with the same outputs and rows.
     *
     * @param rowCounts about how many rows each table has
     */
    public static Plan optimize(Plan naive, Variables variables, Settings settings, ToLongFunction<Table> rowCounts) {
        Ties ties = new Ties(variables);
        Plan plan = Rule.rewrite(naive, List.of(new RaiseSort(ties)));
        plan = Rule.rewrite(plan, List.of(new MergeProjects(), new PushFilter(), new PushJoinConditions(), new PushLimitThroughProject(), new MergeLimitIntoTopN()));
        if (settings.get(Settings.TOPN_OPT_LIMIT_THRESHOLD) > 0) {
            plan = Rule.rewrite(plan, List.of(new MergeProjects(), new PushTopNThroughProject(), new PushTopNIntoScan()));
        }
        plan = Rule.rewrite(plan, List.of(new LowerTopN(variables)));
        return Rule.rewrite(PruneColumns.in(plan), List.of(new MergeProjects()));
    }
}
