/** Lets Spark's JDBC source read TopN, and push pages into it. Start reading at {@link TopNDialect}. */
@NullMarked
package io.topn.spark;

import org.jspecify.annotations.NullMarked;
