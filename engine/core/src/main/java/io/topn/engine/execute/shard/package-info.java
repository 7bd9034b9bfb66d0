/**
 * Reads and writes the shards of Distributed tables. Start reading at {@link io.topn.engine.execute.shard.GatherSource}.
 *
 * <p>Each open shard has one connection and one thread, which a {@link io.topn.engine.execute.shard.ShardLink} owns. That
 * thread touches only the heap, so a shard that hangs can be abandoned.
 */
@NullMarked
package io.topn.engine.execute.shard;

import org.jspecify.annotations.NullMarked;
