/**
 * What statements have run and are running. Each has one {@link io.topn.engine.session.history.Trace}, which is cheap
 * to fill in; all that costs more, such as hiding secrets, waits until somebody reads the history.
 */
@NullMarked
package io.topn.engine.session.history;

import org.jspecify.annotations.NullMarked;
