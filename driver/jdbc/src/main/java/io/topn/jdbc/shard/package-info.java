/** Shards that JDBC reaches. The engine finds {@link io.topn.jdbc.shard.JdbcShards} as a service; it is not for applications. */
@NullMarked
package io.topn.jdbc.shard;

import org.jspecify.annotations.NullMarked;
