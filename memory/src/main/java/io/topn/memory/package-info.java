/**
 * Memory and what bounds it. Nothing here knows SQL.
 *
 * <p>Table data lives off the heap. Values in flight are short-lived heap vectors, so a result never points into a
 * buffer that could be freed. Start reading at {@link io.topn.memory.MemoryBudget}.
 */
@NullMarked
package io.topn.memory;

import org.jspecify.annotations.NullMarked;
