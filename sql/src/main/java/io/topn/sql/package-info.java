/**
 * Turns SQL text into the trees of {@link io.topn.sql.tree}. Start at {@link Sql}.
 *
 * <p>The parser is recursive descent over a list of tokens, one class per statement family. It never backtracks and
 * knows no catalog. {@link Nesting} bounds the height of every tree, so later passes may recurse freely.
 */
@NullMarked
package io.topn.sql;

import org.jspecify.annotations.NullMarked;
