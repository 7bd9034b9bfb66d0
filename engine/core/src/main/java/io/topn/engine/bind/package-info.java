/**
 * Resolves names and types, turning a syntax tree into a naive plan. Start reading at {@link
 * io.topn.engine.bind.Binder}, then {@link io.topn.engine.bind.SelectBinder}.
 *
 * <p>An expression is bound in one pass. Each aggregate, window function and subquery in it becomes a variable, and is
 * noted on the side; the node that computes it is added to the plan when a clause first needs that variable.
 */
@NullMarked
package io.topn.engine.bind;

import org.jspecify.annotations.NullMarked;
