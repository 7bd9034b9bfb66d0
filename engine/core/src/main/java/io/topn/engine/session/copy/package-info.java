/**
 * Files that statements name: CSV, JSON Lines, and the columnar formats that other artifacts supply. Start at {@link
 * io.topn.engine.session.copy.CopyFrom}, or at {@link io.topn.engine.session.copy.FileTables} for {@code FROM 'file'}.
 */
@NullMarked
package io.topn.engine.session.copy;

import org.jspecify.annotations.NullMarked;
