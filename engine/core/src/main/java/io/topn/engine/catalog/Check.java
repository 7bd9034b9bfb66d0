package io.topn.engine.catalog;

import java.util.Map;

/**
 * A condition that no row may make false.
 *
 * @param columns the ids of the columns that the text reads, by the names that they had when it was written
 */
public record Check(String name, String sql, Map<String, Integer> columns) {}
