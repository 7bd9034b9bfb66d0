package io.topn.engine.expression;

import io.topn.engine.type.Type;

/** An immutable, typed expression. Equal expressions compute the same thing, unless they are volatile. */
public sealed interface Expression permits Variable {
    Type type();
}
