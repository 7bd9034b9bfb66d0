/**
 * Typed expressions and their vectorized evaluation. Start reading at {@link io.topn.engine.expression.Expression} and
 * {@link io.topn.engine.expression.Evaluator}.
 */
@NullMarked
package io.topn.engine.expression;

import org.jspecify.annotations.NullMarked;
