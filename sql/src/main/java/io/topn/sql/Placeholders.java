package io.topn.sql;

import io.topn.sql.tree.Expr;
import io.topn.sql.tree.Sourced;
import io.topn.sql.tree.TypeName;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Parses and numbers parameters: {@code ?}, {@code $1}, and {@code {name:Type}} in order of first appearance. */
final class Placeholders {
    private static final int MAX_NUMBER = 65_535;

    private final Tokens in;
    private final TypeParser types;
    private final Map<String, Expr> named = new HashMap<>();
    private boolean numbered;
    private boolean forbidden;
    private int count;

    Placeholders(Tokens in, TypeParser types) {
        this.in = in;
        this.types = types;
    }

    int count() {
        return count;
    }

    Expr positional() {
        chooseStyle(false);
        in.expect("?");
        return new Expr.Parameter(count++);
    }

    Expr numbered() {
        chooseStyle(true);
        String digits = in.peek().text();
        int number = digits.length() > 6 ? 0 : Integer.parseInt(digits);
        if (number < 1 || number > MAX_NUMBER) {
            throw in.expected("a parameter from $1 to $" + MAX_NUMBER);
        }
        in.next();
        count = Math.max(count, number);
        return new Expr.Parameter(number - 1);
    }

    Expr typed() {
        chooseStyle(false);
        in.expect("{");
        Expr parameter = named.computeIfAbsent(in.label(), name -> new Expr.Parameter(count++));
        in.expect(":");
        TypeName type = types.type();
        in.expect("}");
        return new Expr.Cast(parameter, type);
    }

    /** Parses what the catalog keeps as text, which outlives any parameter's value. */
    <T> Sourced<T> forbiddenIn(Supplier<T> production) {
        forbidden = true;
        Sourced<T> stored = in.sourced(production);
        forbidden = false;
        return stored;
    }

    private void chooseStyle(boolean isNumbered) {
        if (forbidden) {
            throw in.malformed("a parameter cannot be part of a view, default, check or partition bound");
        }
        if (count > 0 && numbered != isNumbered) {
            throw in.malformed("parameters such as $1 cannot be mixed with other kinds");
        }
        numbered = isNumbered;
    }
}
