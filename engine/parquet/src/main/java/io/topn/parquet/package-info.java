/**
 * Parquet, on the format's own structures and value decoders. Start at {@link io.topn.parquet.ParquetFile}: each row
 * group is a part, whose pages are decoded only when one of their rows is asked for.
 */
@NullMarked
package io.topn.parquet;

import org.jspecify.annotations.NullMarked;
