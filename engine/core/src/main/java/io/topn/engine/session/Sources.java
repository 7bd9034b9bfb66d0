package io.topn.engine.session;

import io.topn.engine.bind.TableSources;
import io.topn.engine.catalog.Name;
import io.topn.engine.plan.TableSource;
import io.topn.engine.session.system.SystemTables;
import io.topn.sql.tree.Command;
import java.util.Optional;

/** What one statement can read besides the catalog. */
final class Sources implements TableSources {
    @Override
    public Optional<TableSource> table(Name name) {
        return SystemTables.find(name);
    }

    @Override
    public Optional<TableSource> explained(Command.Explain explain) {
        return Optional.of(new Explanation(explain));
    }
}
