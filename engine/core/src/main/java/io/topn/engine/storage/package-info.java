/**
 * How the rows of a table are held and read. Start reading at {@link io.topn.engine.storage.Part}.
 *
 * <p>A table version is a list of {@link io.topn.engine.storage.PartView}s. Everything that a view exposes is
 * immutable, so readers take no lock. This package knows physical kinds and column ids, never SQL types or names.
 */
@NullMarked
package io.topn.engine.storage;

import org.jspecify.annotations.NullMarked;
