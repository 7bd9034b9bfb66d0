/**
 * How the values of one column in one granule become bytes. Start reading at {@link Block}.
 *
 * <p>Every encoding yields one value without decoding its neighbours, and all but text keep the order of the values in
 * their codes, so a filter is tested on the stored bits. The layouts are in docs/segment-format.md.
 */
@NullMarked
package io.topn.engine.storage.encoding;

import org.jspecify.annotations.NullMarked;
