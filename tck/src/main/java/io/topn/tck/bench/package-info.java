/** Times TopN beside other engines, through plain JDBC. Start reading at {@link Bench}; docs/benchmark.md gives the method. */
@NullMarked
package io.topn.tck.bench;

import org.jspecify.annotations.NullMarked;
