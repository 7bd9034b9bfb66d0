/**
 * Changes rows. {@link WriteSource} runs a plan's query and hands its rows to a {@link TableWriter}, which enforces the
 * table's constraints on whatever it is given, a chunk at a time. {@link References} finishes the statement by
 * following foreign keys.
 */
@NullMarked
package io.topn.engine.execute.write;

import org.jspecify.annotations.NullMarked;
