package io.topn.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Text with a {@code ?} for each parameter. */
record Sql(String text, List<Object> parameters) {
    /** Joins strings, numbers and other pieces of SQL. */
    static Sql of(Object... pieces) {
        StringBuilder text = new StringBuilder();
        List<Object> parameters = new ArrayList<>();
        for (Object piece : pieces) {
            if (piece instanceof Sql sql) {
                text.append(sql.text);
                parameters.addAll(sql.parameters);
            } else {
                text.append(piece);
            }
        }
        return new Sql(text.toString(), parameters);
    }

    static Sql parameter(Object value) {
        return new Sql("?", Collections.singletonList(value));
    }

    /** A number is sometimes written out instead. */
    static Sql value(Object value, Dice dice) {
        return value instanceof Integer && dice.oneIn(2) ? of("(", value, ")") : parameter(value);
    }

    static Sql join(String separator, List<?> pieces) {
        return of(pieces.stream()
                .flatMap(piece -> Stream.of(separator, piece))
                .skip(1)
                .toArray());
    }

    @Override
    public String toString() {
        return parameters.isEmpty()
                ? text
                : text + " -- " + parameters.stream().map(SqlType::show).toList();
    }
}
