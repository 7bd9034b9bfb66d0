/** The files of a database. All of its I/O goes through {@link Folder}, so that a test can lose, tear or fail any write. */
@NullMarked
package io.topn.engine.storage.file;

import org.jspecify.annotations.NullMarked;
