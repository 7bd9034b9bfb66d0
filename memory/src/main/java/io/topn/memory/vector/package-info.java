/**
 * Immutable columns of values, and the one definition of their order. Start reading at {@link
 * io.topn.memory.vector.Vector} and {@link io.topn.memory.vector.Order}.
 *
 * <p>Vectors expose their arrays so that kernels can loop over them. Nobody writes to an array once it is in a vector,
 * which lets vectors share arrays and cross threads freely.
 */
@NullMarked
package io.topn.memory.vector;

import org.jspecify.annotations.NullMarked;
