package io.topn.engine.optimize;

import io.topn.engine.catalog.Table;
import io.topn.engine.plan.Ordering;
import io.topn.engine.plan.Plan;
import io.topn.engine.plan.Plans;
import io.topn.engine.plan.ShardScan;
import io.topn.engine.plan.Variables;
import io.topn.engine.setting.Settings;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Runs the rules, in stages. */
public final class Optimizer {
    private static final List<Rule> PUSH_DOWN = List.of(
            new MergeProjects(),
            new SimplifyOuterJoin(),
            new PushFilter(),
            new PushJoinConditions(),
            new PushLimitThroughProject(),
            new MergeLimitIntoTopN());

    private final Variables variables;
    private final Settings settings;
    private final Estimates estimates;
    private final Ties ties;
    private final LookUpKeys lookups;

    private Optimizer(Variables variables, Settings settings, Estimates estimates) {
        this.variables = variables;
        this.settings = settings;
        this.estimates = estimates;
        this.ties = new Ties(variables);
        this.lookups = new LookUpKeys(variables, estimates);
    }

    /**
     * A plan with the same outputs and rows.
     *
     * @param rowCounts about how many rows each table has
     */
    public static Plan optimize(Plan naive, Variables variables, Settings settings, ToLongFunction<Table> rowCounts) {
        return new Optimizer(variables, settings, new Estimates(rowCounts)).optimize(naive);
    }

    private Plan optimize(Plan naive) {
        boolean topN = settings.get(Settings.TOPN_OPT_LIMIT_THRESHOLD) > 0;
        Plan plan =
                Rule.rewrite(naive, List.of(new RaiseSort(ties), new BreakWindowTies(ties), new CountRowsForValues()));
        plan = Rule.rewrite(PruneColumns.in(plan), with(List.of(new SubqueryToJoin()), PUSH_DOWN));
        plan = new ReorderJoins(estimates).in(plan);
        if (topN) {
            plan = pushTopN(plan);
        }
        plan = Rule.rewrite(plan, with(PUSH_DOWN, topN ? List.of(lookups, new StackLimits()) : List.of()));
        if (Plans.anyMatch(plan, ShardScan.class::isInstance)) {
            plan = Rule.rewrite(
                    plan,
                    List.of(
                            new MergeProjects(),
                            new PushIntoShard(),
                            new AggregateOnShards(variables, settings.get(Settings.MEMORY_EFFICIENT_AGGREGATION))));
        }
        Ordering.check(plan);
        plan = PruneColumns.in(Rule.rewrite(
                plan,
                topN ? List.of(new PushTopNIntoScan(), new LowerTopN(variables)) : List.of(new LowerTopN(variables))));
        if (topN && settings.get(Settings.TWO_PHASE_READ)) {
            plan = FetchAfterPage.in(
                    plan,
                    variables,
                    Math.min(
                            settings.get(Settings.LATE_MATERIALIZATION_MAX_ROWS),
                            settings.get(Settings.TOPN_OPT_LIMIT_THRESHOLD)));
        }
        return Rule.rewrite(plan, List.of(new MergeProjects()));
    }

    private Plan pushTopN(Plan plan) {
        Pages pages = new Pages(variables, ties);
        List<Rule> rules = with(
                PUSH_DOWN,
                List.of(
                        new StackLimits(),
                        new PushTopNThroughProject(),
                        new PushTopNThroughWith(),
                        new PushTopNThroughUnion(variables, ties),
                        new LimitBeforeEnrichment(pages),
                        new PushTopNThroughRanking(pages),
                        new LimitGroups(pages),
                        new CountOnlyFrequentGroups(variables, estimates),
                        new ExtremesFromOrder(ties)));
        Plan pushed = Rule.rewrite(new SelectBestPerGroup(variables, pages).in(plan), rules);
        return settings.get(Settings.READ_IN_ORDER_THROUGH_JOIN)
                ? Rule.rewrite(pushed, with(rules, List.of(new ReadInOrderThroughJoin(lookups, estimates))))
                : pushed;
    }

    private static List<Rule> with(List<Rule> rules, List<Rule> more) {
        return Stream.concat(rules.stream(), more.stream()).toList();
    }
}
