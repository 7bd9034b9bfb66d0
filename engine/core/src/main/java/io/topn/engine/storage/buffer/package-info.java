/**
 * Where rows live between their insert and their first segment. Start at {@link WriteBuffer}.
 *
 * <p>A buffer has one writer at a time and any number of readers, each of which sees a prefix of its rows. A row never
 * moves or changes, so readers take no lock.
 */
@NullMarked
package io.topn.engine.storage.buffer;

import org.jspecify.annotations.NullMarked;
