/** SQL types, and how their values map to vectors, text and Java objects. Start reading at {@link io.topn.engine.type.Type}. */
@NullMarked
package io.topn.engine.type;

import org.jspecify.annotations.NullMarked;
