package io.topn.sql;

import io.topn.sql.tree.Statement;
import java.util.Map;

/**
 * A statement with what was written around it.
 *
 * @param settings for this statement alone, from {@code SETTINGS}, a trailing {@code WITH} or a {@code SET_VAR} hint
 */
public record ParsedStatement(Statement statement, String text, int parameterCount, Map<String, String> settings) {}
