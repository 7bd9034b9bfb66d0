/**
 * Joins: by hashing in {@link io.topn.engine.execute.join.JoinSource}, and by running a subquery for each row in {@link
 * io.topn.engine.execute.join.ApplySource}.
 */
@NullMarked
package io.topn.engine.execute.join;

import org.jspecify.annotations.NullMarked;
