/**
 * The innermost loops. {@link io.topn.memory.kernel.Kernels} work on arrays and have a Vector API twin; {@link
 * io.topn.memory.kernel.PackedInts} works on stored bits without unpacking them.
 */
@NullMarked
package io.topn.memory.kernel;

import org.jspecify.annotations.NullMarked;
