package io.topn.engine.catalog;

import java.util.List;

/**
 * A named query.
 *
 * @param columns the names of all its columns
 * @param searchSchema the schema in which the unqualified names of the query are looked up
 * @param reads the tables and views that the query names, which cannot be dropped without it
 */
public record View(Name name, List<String> columns, String sql, String searchSchema, List<Name> reads)
        implements Definition {
    public View copy() {
        return new View(name, columns, sql, searchSchema, reads);
    }
}
