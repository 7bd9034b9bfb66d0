/**
 * The JDBC driver. {@link io.topn.jdbc.TopNDriver} and {@link io.topn.jdbc.TopNDataSource} are its public API; all else
 * is reached through the interfaces of {@code java.sql}.
 *
 * <p>A connection and its statements serve one thread at a time. Any thread may cancel a statement or close a connection.
 */
@NullMarked
package io.topn.jdbc;

import org.jspecify.annotations.NullMarked;
