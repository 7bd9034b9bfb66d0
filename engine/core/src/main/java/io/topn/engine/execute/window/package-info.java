/** Window functions, computed over sorted rows, a few whole partitions at a time. Start reading at {@link io.topn.engine.execute.window.WindowSource}. */
@NullMarked
package io.topn.engine.execute.window;

import org.jspecify.annotations.NullMarked;
