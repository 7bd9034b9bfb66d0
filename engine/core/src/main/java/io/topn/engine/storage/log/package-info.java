/**
 * The manifest and the log, which together hold a sequence of opaque records. Start at {@link Journal}. The bytes are
 * specified in docs/format.md.
 */
@NullMarked
package io.topn.engine.storage.log;

import org.jspecify.annotations.NullMarked;
