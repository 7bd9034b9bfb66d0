/**
 * The engine as a driver sees it. Start at {@link Session}.
 *
 * <p>Every public method here fails with a {@link TopNException} and nothing else. The calls of one session take turns,
 * except those that cancel or close.
 */
@NullMarked
package io.topn.engine.session;

import org.jspecify.annotations.NullMarked;
