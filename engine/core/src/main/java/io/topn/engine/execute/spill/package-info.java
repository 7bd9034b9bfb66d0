/**
 * Holds the rows of operators under the memory budget, and in temporary files beyond it. Start reading at {@link
 * io.topn.engine.execute.spill.Workspace}.
 */
@NullMarked
package io.topn.engine.execute.spill;

import org.jspecify.annotations.NullMarked;
