package io.topn.engine.session.ddl;

import io.topn.engine.bind.Binder;
import io.topn.engine.bind.TableSources;
import io.topn.engine.execute.Source;
import io.topn.engine.execute.write.WriteEnvironment;
import io.topn.engine.plan.Plan;

/** What a definition gets from its session, beyond what a write does. */
public interface DdlEnvironment extends WriteEnvironment {
    /** For the catalog as the statement has left it so far. */
    Binder binder();

    TableSources sources();

    Source compile(Plan plan, Binder binder);
}
