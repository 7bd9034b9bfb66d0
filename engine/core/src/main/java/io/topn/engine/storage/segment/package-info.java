/**
 * The immutable file that holds sorted rows, with their bounds, Bloom filters and index orders. Start reading at {@link
 * Segment}; docs/segment-format.md gives the layout.
 *
 * <p>Opening reads only the directory. Every other section is read, and its checksum verified, on first touch.
 */
@NullMarked
package io.topn.engine.storage.segment;

import org.jspecify.annotations.NullMarked;
