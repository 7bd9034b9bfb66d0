/** COPY between tables and CSV files, which may be gzipped. Start at {@link CopyFrom}. */
@NullMarked
package io.topn.engine.session.copy;

import org.jspecify.annotations.NullMarked;
