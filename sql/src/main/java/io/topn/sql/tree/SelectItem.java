package io.topn.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of a select list or of RETURNING. */
public sealed interface SelectItem {
    /** {@code *}, or {@code t.*} when the qualifier is not empty. */
    record Star(List<String> qualifier) implements SelectItem {}

    record Single(Expr expression, @Nullable String alias) implements SelectItem {}
}
