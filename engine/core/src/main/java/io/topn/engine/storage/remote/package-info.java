/**
 * Segments in object storage. Start reading at {@link Bucket}.
 *
 * <p>One writer ({@link WriterFolder}) uploads each segment before its commit, and publishes a numbered {@link
 * Publication} at each checkpoint. Any number of readers ({@link ReaderFolder}) follow those. An object never changes,
 * and its name is never used again, so nothing that is cached can go stale.
 */
@NullMarked
package io.topn.engine.storage.remote;

import org.jspecify.annotations.NullMarked;
