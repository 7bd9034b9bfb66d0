/** The errors that users see. Each has a {@link io.topn.engine.error.SqlState}. */
@NullMarked
package io.topn.engine.error;

import org.jspecify.annotations.NullMarked;
