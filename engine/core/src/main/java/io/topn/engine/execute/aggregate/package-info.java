/**
 * Groups rows by hashing, and folds each group. Start reading at {@link io.topn.engine.execute.aggregate.Grouping}.
 * Joins, windows and set operations use its {@link io.topn.engine.execute.aggregate.KeyTable} and its accumulators.
 */
@NullMarked
package io.topn.engine.execute.aggregate;

import org.jspecify.annotations.NullMarked;
