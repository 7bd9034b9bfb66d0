package io.topn.engine.session;

import io.topn.engine.catalog.Column;
import io.topn.engine.catalog.Table;
import io.topn.engine.type.Type;
import org.jspecify.annotations.Nullable;

/** A column of a result, with the column of a table that it shows, if it is one. */
public record ResultColumn(
        String label,
        Type type,
        @Nullable Table table,
        @Nullable Column column) {
    ResultColumn(String label, Type type) {
        this(label, type, null, null);
    }
}
