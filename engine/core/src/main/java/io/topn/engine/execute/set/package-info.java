/** Set operations, and the common tables that are computed once or recursively. */
@NullMarked
package io.topn.engine.execute.set;

import org.jspecify.annotations.NullMarked;
