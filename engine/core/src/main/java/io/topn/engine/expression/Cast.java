package io.topn.engine.expression;

import io.topn.engine.type.Type;
import java.util.List;

/** A conversion. Text that is too long for the type is an error; an explicit CAST shortens it beforehand. */
public record Cast(Expression operand, Type type) implements Expression {
    @Override
    public List<Expression> children() {
        return List.of(operand);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Cast(children.get(0), type);
    }

    @Override
    public String toString() {
        return operand.type().equals(Type.UNKNOWN) ? operand.toString() : "CAST(" + operand + " AS " + type + ")";
    }
}
