package io.topn.engine.execute;

import io.topn.engine.execute.aggregate.AggregateSource;
import io.topn.engine.execute.join.ApplySource;
import io.topn.engine.execute.join.JoinSource;
import io.topn.engine.execute.scan.ScanSource;
import io.topn.engine.execute.set.RecursionSource;
import io.topn.engine.execute.set.SetOperationSource;
import io.topn.engine.execute.set.SharedRowsSource;
import io.topn.engine.execute.set.UnionSource;
import io.topn.engine.execute.set.WithSource;
import io.topn.engine.execute.sort.SortSource;
import io.topn.engine.execute.topn.OrderedScanSource;
import io.topn.engine.execute.window.WindowSource;
import io.topn.engine.execute.write.LockRowsSource;
import io.topn.engine.plan.Aggregate;
import io.topn.engine.plan.Apply;
import io.topn.engine.plan.ExternalScan;
import io.topn.engine.plan.Filter;
import io.topn.engine.plan.Join;
import io.topn.engine.execute.scan.KeyPrefixesSource;
import io.topn.engine.execute.scan.ScanSource;
import io.topn.engine.execute.topn.AttemptSource;
import io.topn.engine.execute.topn.BestOfGroupsSource;
import io.topn.engine.execute.topn.FetchSource;
import io.topn.engine.execute.topn.FirstGroupsSource;
import io.topn.engine.execute.topn.OrderedScanSource;
import io.topn.engine.plan.Attempt;
import io.topn.engine.plan.BestOfGroups;
import io.topn.engine.plan.Fetch;
import io.topn.engine.plan.Filter;
import io.topn.engine.plan.FirstGroups;
import io.topn.engine.plan.KeyPrefixes;
import io.topn.engine.plan.Limit;
import io.topn.engine.plan.LockRows;
import io.topn.engine.plan.OrderedScan;
import io.topn.engine.plan.Plan;
import io.topn.engine.plan.Project;
import io.topn.engine.plan.Recursion;
import io.topn.engine.plan.Scan;
import io.topn.engine.plan.Series;
import io.topn.engine.plan.SetOperation;
import io.topn.engine.plan.SharedRows;
import io.topn.engine.plan.Sort;
import io.topn.engine.plan.Union;
import io.topn.engine.plan.Unnest;
import io.topn.engine.plan.Values;
import io.topn.engine.plan.Window;
import io.topn.engine.plan.With;

/** Turns an optimized plan into sources. */
public final class Compiler {
    private Compiler() {}

    public static Source compile(Plan plan) {
        return new Profiled(sourceOf(plan));
    }

    private static Source sourceOf(Plan plan) {
        if (plan instanceof Scan scan) {
            return new ScanSource(scan);
        }
        if (plan instanceof OrderedScan scan) {
            return new OrderedScanSource(scan, Compiler::compile);
        }
        if (plan instanceof KeyPrefixes prefixes) {
            return new KeyPrefixesSource(prefixes);
        }
        if (plan instanceof Fetch fetch) {
            return new FetchSource(fetch, compile(fetch.input()));
        }
        if (plan instanceof Attempt attempt) {
            return new AttemptSource(attempt, compile(attempt.fast()), compile(attempt.plain()));
        }
        if (plan instanceof Attempt.Ration ration) {
            return new AttemptSource.RationSource(ration, compile(ration.input()));
        }
        if (plan instanceof FirstGroups first) {
            return new FirstGroupsSource(first, compile(first.input()));
        }
        if (plan instanceof BestOfGroups best) {
            return new BestOfGroupsSource(best, compile(best.input()));
        }
        if (plan instanceof Values values) {
            return new ValuesSource(values);
        }
        if (plan instanceof Series series) {
            return new SeriesSource(series);
        }
        if (plan instanceof Filter filter) {
            return new FilterSource(filter, compile(filter.input()));
        }
        if (plan instanceof Project project) {
            return new ProjectSource(project, compile(project.input()));
        }
        if (plan instanceof LockRows lock) {
            return new LockRowsSource(lock, compile(lock.input()));
        }
        if (plan instanceof Limit limit) {
            return new LimitSource(limit, compile(limit.input()));
        }
        if (plan instanceof Sort sort) {
            return new SortSource(sort, compile(sort.input()));
        }
        if (plan instanceof Aggregate aggregate) {
            return new AggregateSource(aggregate, compile(aggregate.input()));
        }
        if (plan instanceof Window window) {
            return new WindowSource(window, compile(window.input()));
        }
        if (plan instanceof Join join) {
            return new JoinSource(join, compile(join.left()), compile(join.right()));
        }
        if (plan instanceof Apply apply) {
            return new ApplySource(apply, compile(apply.input()), compile(apply.subquery()));
        }
        if (plan instanceof Union union) {
            return new UnionSource(union, union.inputs().stream().map(Compiler::compile).toList());
        }
        if (plan instanceof SetOperation operation) {
            return new SetOperationSource(operation, Compiler::compile);
        }
        if (plan instanceof With with) {
            return new WithSource(with, compile(with.definition()), compile(with.body()));
        }
        if (plan instanceof Recursion recursion) {
            return new RecursionSource(recursion, compile(recursion.seed()), compile(recursion.step()));
        }
        if (plan instanceof SharedRows shared) {
            return new SharedRowsSource(shared);
        }
        if (plan instanceof Unnest unnest) {
            return new UnnestSource(unnest);
        }
        if (plan instanceof ExternalScan scan) {
            return new ExternalScanSource(scan);
        }
        throw new IllegalArgumentException("no operator runs a " + plan.getClass().getSimpleName());
    }
}
