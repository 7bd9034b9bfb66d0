/**
 * Finds the rows of a table that pass a filter, reading as little as it can. Start reading at {@link TableRead}.
 *
 * <p>A filter is compiled once, to a {@link FilterTemplate}, and bound at each run to a {@link Condition}. That one
 * condition gives the key ranges, prunes segments, granules and zones, and selects rows, so they cannot disagree.
 */
@NullMarked
package io.topn.engine.execute.scan;

import org.jspecify.annotations.NullMarked;
