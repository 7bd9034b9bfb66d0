package io.topn.fuzz;

import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Gives each property one fixed seed, unless {@code -Dfuzz.seed} names another. {@code -Dfuzz.scale} multiplies its tries. */
final class Seeded implements AroundPropertyHook {
    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
            throws Throwable {
        context.attributes().setSeed(System.getProperty("fuzz.seed", "1"));
        context.attributes().setTries(context.attributes().tries().orElseThrow() * Integer.getInteger("fuzz.scale", 1));
        return property.execute();
    }
}
