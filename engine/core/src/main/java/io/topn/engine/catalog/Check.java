package io.topn.engine.catalog;

import java.util.Map;

/**
 * A condition that no row may make false.
 *
 * @param table the name that the table had when the text was written
 * @param columns the ids of the columns that the text reads, by the names that they had when it was written
 */
public record Check(String name, String sql, String table, Map<String, Integer> columns) {}
