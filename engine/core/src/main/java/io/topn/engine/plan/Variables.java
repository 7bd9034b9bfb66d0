package io.topn.engine.plan;

import io.topn.engine.expression.Variable;
import io.topn.engine.type.Type;
import java.util.List;
import java.util.stream.Stream;

/** Makes the variables of one statement. The binder and the optimizer share it. */
public final class Variables {
    private int next;

    public Variable create(String name, Type type) {
        return new Variable(next++, name, type);
    }

    public static List<Variable> concat(List<Variable> first, List<Variable> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
