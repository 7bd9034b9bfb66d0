/**
 * Set operations, and the common tables that are computed once or recursively. Start reading at {@link
 * SetOperationSource} for the first, and at {@link WithSource} for the second.
 */
@NullMarked
package io.topn.engine.execute.set;

import org.jspecify.annotations.NullMarked;
