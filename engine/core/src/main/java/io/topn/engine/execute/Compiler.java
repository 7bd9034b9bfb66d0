package io.topn.engine.execute;

import io.topn.engine.execute.scan.ScanSource;
import io.topn.engine.execute.topn.OrderedScanSource;
import io.topn.engine.plan.Filter;
import io.topn.engine.plan.Limit;
import io.topn.engine.plan.OrderedScan;
import io.topn.engine.plan.Plan;
import io.topn.engine.plan.Project;
import io.topn.engine.plan.Scan;
import io.topn.engine.plan.Series;
import io.topn.engine.plan.Values;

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
        if (plan instanceof Limit limit) {
            return new LimitSource(limit, compile(limit.input()));
        }
        throw new IllegalArgumentException("no operator runs a " + plan.getClass().getSimpleName());
    }
}
