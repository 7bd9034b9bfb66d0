/**
 * Finds the best rows of a table. Start reading at {@link OrderedScanSource}, which picks a way when it opens: {@link
 * InOrderRead}, {@link BestFirstSearch}, or a plain sort.
 *
 * <p>The sort terms always end in the tie terms, so the order is total. Every way therefore yields the same rows, and
 * one can take over from another by skipping as many rows as were already returned.
 *
 * <p>Workers share only the {@link Candidates} and their cutoff. It never loosens, so a stale read costs time but cannot
 * lose a row.
 */
@NullMarked
package io.topn.engine.execute.topn;

import org.jspecify.annotations.NullMarked;
