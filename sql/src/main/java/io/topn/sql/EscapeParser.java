package io.topn.sql;

import io.topn.sql.tree.Expr;
import io.topn.sql.tree.Expr.Literal;
import io.topn.sql.tree.TypeName;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** JDBC's escapes for values and functions, each read as the expression that it stands for. */
final class EscapeParser {
    private static final Map<String, String> LITERALS = Map.of("D", "date", "T", "time", "TS", "timestamp");

    /** JDBC's names for types that TopN calls otherwise. */
    private static final Map<String, String> TYPES =
            Map.of("bit", "boolean", "longvarchar", "text", "char", "text", "binary", "bytea", "varbinary", "bytea");

    private final Parser parser;
    private final Tokens in;

    /** The units of timestampadd and timestampdiff. Those of the calendar have no fixed number of seconds. */
    private enum Unit {
        SECOND("1 second", 1),
        MINUTE("1 minute", 60),
        HOUR("1 hour", 3600),
        DAY("1 day", 86_400),
        WEEK("7 days", 604_800),
        MONTH("1 month", 0),
        QUARTER("3 months", 0),
        YEAR("1 year", 0);

        final String interval;
        final int seconds;

        Unit(String interval, int seconds) {
            this.interval = interval;
            this.seconds = seconds;
        }
    }

    EscapeParser(Parser parser, Tokens in) {
        this.parser = parser;
        this.in = in;
    }

    Expr escape() {
        in.expect("{");
        String type = LITERALS.get(in.peek().key());
        if (type == null && !in.at("FN")) {
            throw in.expected("d, t, ts, fn or name:Type");
        }
        in.next();
        Expr escaped = type == null ? function() : cast(Literal.string(in.string("a value")), type);
        in.expect("}");
        return escaped;
    }

    private Expr function() {
        if (in.accept("CONVERT")) {
            return in.parenthesized(this::convert);
        }
        if (in.accept("TIMESTAMPADD")) {
            return in.parenthesized(this::add);
        }
        if (in.accept("TIMESTAMPDIFF")) {
            return in.parenthesized(this::difference);
        }
        Expr plain = parser.expressions.expression();
        // JDBC's logarithm is the natural one.
        return plain instanceof Expr.Call call
                        && call.name().equals("log")
                        && call.arguments().size() == 1
                ? Expr.Call.of("ln", call.arguments())
                : plain;
    }

    private Expr convert() {
        Expr value = parser.expressions.expression();
        in.expect(",");
        String type = in.label().toLowerCase(Locale.ROOT).replaceFirst("^sql_", "");
        return cast(value, TYPES.getOrDefault(type, type));
    }

    private Expr add() {
        Expr step = cast(Literal.string(unit().interval), "interval");
        Expr steps = new Expr.Binary("*", cast(argument(), "bigint"), step);
        return new Expr.Binary("+", argument(), steps);
    }

    private Expr difference() {
        Unit unit = unit();
        if (unit.seconds == 0) {
            throw in.unsupported("timestampdiff in months, quarters or years");
        }
        Expr from = cast(argument(), "timestamp");
        Expr elapsed = new Expr.Binary("-", cast(argument(), "timestamp"), from);
        Expr seconds = Expr.Call.of("date_part", List.of(Literal.string("epoch"), elapsed));
        Expr whole = cast(Expr.Call.of("trunc", List.of(seconds)), "bigint");
        return new Expr.Binary("/", whole, new Literal(Literal.Kind.INTEGER, Integer.toString(unit.seconds)));
    }

    private Unit unit() {
        for (Unit unit : Unit.values()) {
            if (in.acceptAny("SQL_TSI_" + unit, unit.name())) {
                return unit;
            }
        }
        throw in.expected("a unit from SQL_TSI_SECOND to SQL_TSI_YEAR");
    }

    private Expr argument() {
        in.expect(",");
        return parser.expressions.expression();
    }

    private static Expr cast(Expr value, String type) {
        return new Expr.Cast(value, TypeName.of(type));
    }
}
