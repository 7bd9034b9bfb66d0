package io.topn.sql;

import io.topn.sql.tree.Expr;
import io.topn.sql.tree.ObjectName;
import io.topn.sql.tree.Relation;
import io.topn.sql.tree.Relation.JoinKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The FROM clause. */
final class RelationParser {
    private static final Set<String> JOIN_STARTS = Keywords.words("JOIN INNER LEFT RIGHT FULL CROSS NATURAL");

    private final Parser parser;
    private final Tokens in;

    RelationParser(Parser parser, Tokens in) {
        this.parser = parser;
        this.in = in;
    }

    Relation fromList() {
        return parser.nesting.descend(Nesting.OPERATOR, () -> {
            Relation left = joined();
            while (in.accept(",")) {
                parser.nesting.wrap(Nesting.JOIN);
                left = Relation.Join.cross(left, joined());
            }
            return left;
        });
    }

    private Relation joined() {
        return parser.nesting.descend(Nesting.OPERATOR, () -> {
            Relation left = aliased();
            while (JOIN_STARTS.contains(in.peek().key())) {
                parser.nesting.wrap(Nesting.JOIN);
                left = join(left);
            }
            return left;
        });
    }

    private Relation join(Relation left) {
        if (in.accept("CROSS")) {
            in.expect("JOIN");
            return Relation.Join.cross(left, aliased());
        }
        boolean natural = in.accept("NATURAL");
        JoinKind kind = Objects.requireNonNullElse(in.acceptWordsOf(JoinKind.values()), JoinKind.INNER);
        if (kind != JoinKind.INNER) {
            in.accept("OUTER");
        }
        in.expect("JOIN");
        if (natural) {
            return new Relation.Join(kind, left, aliased(), null, List.of(), true);
        }
        // A join that comes before this one's condition is its right side: a JOIN b JOIN c ON ... ON ...
        Relation right = parser.nesting.descend(Nesting.JOIN, this::joined);
        if (in.accept("USING")) {
            return new Relation.Join(kind, left, right, null, in.names(), false);
        }
        if (!in.accept("ON")) {
            throw in.expected("ON or USING");
        }
        return new Relation.Join(kind, left, right, parser.expressions.expression(), List.of(), false);
    }

    private Relation aliased() {
        Relation relation = primary();
        String alias = in.optionalAlias();
        return alias == null ? relation : new Relation.Aliased(relation, alias, in.optionalNames());
    }

    private Relation primary() {
        boolean lateral = in.accept("LATERAL");
        if (parser.queries.atParenthesizedQuery()) {
            return new Relation.Derived(parser.queries.parenthesizedQuery(), lateral);
        }
        if (in.at("(", "EXPLAIN")) {
            return new Relation.Explained(in.parenthesized(new CommandParser(parser, in)::explain));
        }
        if (in.at("(")) {
            return in.parenthesized(() -> parser.nesting.descend(Nesting.JOIN, this::joined));
        }
        if (in.accept("{", "OJ")) {
            Relation join = parser.nesting.descend(Nesting.JOIN, this::joined);
            in.expect("}");
            return join;
        }
        if (in.peek().kind() == Token.Kind.STRING) {
            return new Relation.File(
                    in.next().text(), in.at("(") ? in.parenthesized(new OptionParser(in)::looseOptions) : Map.of());
        }
        if (!in.peek().isLabel()) {
            throw in.expected("a table or a subquery");
        }
        ObjectName name = in.objectName();
        if (!in.at("(")) {
            return new Relation.Named(name);
        }
        List<Expr> arguments = in.accept("(", ")") ? List.of() : in.parenthesizedList(parser.expressions::expression);
        return new Relation.Function(name.name().toLowerCase(Locale.ROOT), arguments, in.accept("WITH", "ORDINALITY"));
    }
}
