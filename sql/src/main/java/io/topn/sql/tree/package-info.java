/**
 * The syntax tree: immutable records that say what was written, with no name resolved. Start at {@link Statement}.
 *
 * <p>Names keep the case in which they were written, without their quotes. Names of functions, types, settings and
 * options are in lower case. Spellings that mean the same thing share one node.
 */
@NullMarked
package io.topn.sql.tree;

import org.jspecify.annotations.NullMarked;
