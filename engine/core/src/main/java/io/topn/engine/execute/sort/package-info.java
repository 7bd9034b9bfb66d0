/** Sorts any rows: the best few, all of them in memory, or runs on disk. Start reading at {@link io.topn.engine.execute.sort.Sorter}. */
@NullMarked
package io.topn.engine.execute.sort;

import org.jspecify.annotations.NullMarked;
