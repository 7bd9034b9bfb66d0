/**
 * Rewrites a naive plan into a fast one with the same rows. Start reading at {@link Optimizer}.
 *
 * <p>Each rule is one class that states its rewrite and why it is sound. No rule sees the value of a parameter: what
 * depends on one is left to the operators, which choose when they open.
 */
@NullMarked
package io.topn.engine.optimize;

import org.jspecify.annotations.NullMarked;
