package io.topn.fuzz;

import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;

/** Skips a property when there is no server. An abort inside it would only reject each try, and so fail it. */
final class NeedsPostgres implements SkipExecutionHook {
    static final String SERVER = System.getenv("TOPN_TEST_POSTGRES");

    @Override
    public SkipResult shouldBeSkipped(LifecycleContext context) {
        if (SERVER != null) {
            return SkipResult.doNotSkip();
        }
        System.out.println(
                "Skipped the property with PostgreSQL shards: there is no server. .ci/with-postgres starts one.");
        return SkipResult.skip("no PostgreSQL server");
    }
}
