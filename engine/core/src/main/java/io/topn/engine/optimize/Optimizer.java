package io.topn.engine.optimize;

import io.topn.engine.catalog.Table;
import io.topn.engine.plan.Ordering;
import io.topn.engine.plan.Plan;
import io.topn.engine.plan.Plans;
import io.topn.engine.plan.Project;
import io.topn.engine.plan.ShardScan;
import io.topn.engine.plan.Variables;
import io.topn.engine.setting.Settings;
import java.util.List;
import java.util.Optional;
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
    private final Runnable checkCancelled;
    private final Ties ties;
    private final LookUpKeys lookups;

    private Optimizer(Variables variables, Settings settings, Estimates estimates, Runnable checkCancelled) {
        this.variables = variables;
        this.settings = settings;
        this.estimates = estimates;
        this.checkCancelled = checkCancelled;
        this.ties = new Ties(variables);
        this.lookups = new LookUpKeys(variables, estimates);
    }

    /**
     * A plan with the same outputs and rows.
     *
     * @param rowCounts about how many rows each table has
     */
    public static Plan optimize(
            Plan naive,
            Variables variables,
            Settings settings,
            ToLongFunction<Table> rowCounts,
            Runnable checkCancelled) {
        return new Optimizer(variables, settings, new Estimates(rowCounts), checkCancelled).optimize(naive);
    }

    private Plan optimize(Plan naive) {
        boolean topN = settings.get(Settings.TOPN_OPT_LIMIT_THRESHOLD) > 0;
        Plan plan = rewrite(naive, List.of(new RaiseSort(ties), new BreakWindowTies(ties), new CountRowsForValues()));
        plan = rewrite(PruneColumns.in(plan), with(List.of(new SubqueryToJoin()), PUSH_DOWN));
        plan = new ReorderJoins(estimates, checkCancelled).in(plan);
        if (topN) {
            plan = pushTopN(plan);
        }
        plan = rewrite(plan, with(PUSH_DOWN, topN ? List.of(lookups, new StackLimits()) : List.of()));
        if (Plans.anyMatch(plan, ShardScan.class::isInstance)) {
            plan = rewrite(
                    plan,
                    List.of(
                            new MergeProjects(),
                            new PushIntoShard(),
                            new AggregateOnShards(variables, settings.get(Settings.MEMORY_EFFICIENT_AGGREGATION))));
        }
        Ordering.check(plan);
        plan = PruneColumns.in(rewrite(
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
        return rewrite(plan, List.of(new MergeProjects()));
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
        Plan pushed = rewrite(new SelectBestPerGroup(variables, pages).in(plan), rules);
        return settings.get(Settings.READ_IN_ORDER_THROUGH_JOIN)
                ? rewrite(pushed, with(rules, List.of(new ReadInOrderThroughJoin(lookups, estimates))))
                : pushed;
    }

    /** Applies rules everywhere, from the root down, until none applies. Earlier rules are tried first. */
    @SuppressWarnings("ReferenceEquality")
    private Plan rewrite(Plan root, List<Rule> rules) {
        Plan plan = root;
        for (boolean inputsSettled = false; ; ) {
            checkCancelled.run();
            Plan rewritten = applyFirst(plan, rules);
            if (rewritten != plan) {
                plan = rewritten;
                inputsSettled = false;
            } else if (inputsSettled) {
                return plan;
            } else {
                plan = Rule.mapInputs(plan, input -> rewrite(input, rules));
                inputsSettled = true;
            }
        }
    }

    private static Plan applyFirst(Plan plan, List<Rule> rules) {
        for (Rule rule : rules) {
            Optional<Plan> rewritten = rule.apply(plan);
            if (rewritten.isPresent()) {
                // Unions and common tables match their inputs' columns by position.
                return Project.select(rewritten.get(), plan.outputs());
            }
        }
        return plan;
    }

    private static List<Rule> with(List<Rule> rules, List<Rule> more) {
        return Stream.concat(rules.stream(), more.stream()).toList();
    }
}
