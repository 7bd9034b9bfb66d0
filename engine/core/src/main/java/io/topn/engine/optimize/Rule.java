package io.topn.engine.optimize;

import io.topn.engine.plan.Plan;
import io.topn.engine.plan.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A rewrite of one node. The result has the same rows, and at least the same outputs. */
interface Rule {
    /** Empty if it does not apply. Applied to its own result again and again, it must come to an end. */
    Optional<Plan> apply(Plan plan);

    /** Applies rules everywhere, from the root down, until none applies. Earlier rules are tried first. */
    @SuppressWarnings("ReferenceEquality")
    static Plan rewrite(Plan root, List<Rule> rules) {
        Plan plan = root;
        for (boolean inputsSettled = false; ; ) {
            Plan rewritten = applyFirst(plan, rules);
            if (rewritten != plan) {
                plan = rewritten;
                inputsSettled = false;
            } else if (inputsSettled) {
                return plan;
            } else {
                plan = mapInputs(plan, input -> rewrite(input, rules));
                inputsSettled = true;
            }
        }
    }

    /** The same node if no input changes. */
    @SuppressWarnings("ReferenceEquality")
    static Plan mapInputs(Plan plan, UnaryOperator<Plan> change) {
        List<Plan> inputs = new ArrayList<>();
        boolean changed = false;
        for (Plan input : plan.inputs()) {
            inputs.add(change.apply(input));
            changed |= inputs.get(inputs.size() - 1) != input;
        }
        return changed ? plan.withInputs(inputs) : plan;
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
}
