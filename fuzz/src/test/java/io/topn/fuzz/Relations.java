package io.topn.fuzz;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Makes random tables, and random queries that stack joins, groups, windows, unions and pages over them. */
final class Relations {
    private static final int WIDTH = 4;

    /** A join is left out if its oracle would take too long. */
    private static final long MAX_PAIRS = 150_000;

    private final Dice dice;
    private final List<Relation> tables = new ArrayList<>();

    Relations(Db db, Dice dice) throws SQLException {
        this.dice = dice;
        for (String name : List.of("a", "b", "c")) {
            tables.add(table(db, name, dice.of(0, 4, 20, 20, 60, 60, 200, name.equals("a") ? 1200 : 10)));
        }
    }

    Relation any(int depth) {
        if (depth == 0) {
            Relation table = dice.pick(tables);
            return dice.oneIn(3) ? filtered(table) : table;
        }
        Relation input = any(depth - 1);
        return switch (dice.below(15)) {
            case 0 -> filtered(input);
            case 1, 9 -> projected(input, dice.between(1, 4));
            case 2 -> input.page(total(input), Paging.any(dice, input.rows().size(), false));
            case 3 -> dice.oneIn(2) ? input.page(terms(input), Paging.withTies(dice.below(5))) : input.materialized();
            case 4 -> union(input, any(dice.below(depth)));
            case 5, 6 ->
                input.grouped(
                        dice.some(dice.of(0, 1, 1, 1, 2), input.width()),
                        dice.of(
                                List.of("max"),
                                List.of("min"),
                                List.of("min", "max"),
                                List.of("count", "sum"),
                                List.of("count(*)", "max")),
                        column(input));
            case 7, 8 -> ranked(input);
            default -> combined(input, any(dice.below(depth)));
        };
    }

    List<OrderTerm> terms(Relation relation) {
        return dice.some(dice.between(1, 2), relation.width()).stream()
                .map(column -> OrderTerm.column(column, dice))
                .toList();
    }

    /** Rows that tie on these terms are the same, so any choice among them is the same too. */
    private List<OrderTerm> total(Relation relation) {
        return dice.some(relation.width(), relation.width()).stream()
                .map(column -> OrderTerm.column(column, dice))
                .toList();
    }

    private Relation filtered(Relation input) {
        return input.where(Filter.any(
                dice,
                input.width(),
                column -> input.rows().isEmpty()
                        ? (Object) 1
                        : dice.pick(input.rows()).get(column),
                1));
    }

    private Relation union(Relation first, Relation second) {
        int width = Math.min(first.width(), second.width());
        return projected(first, width).unionAll(projected(second, width));
    }

    /** Mostly columns, perhaps one twice, and now and then a constant or a computed value. */
    private Relation projected(Relation input, int width) {
        return input.select(Stream.generate(() -> {
                    OrderTerm column = OrderTerm.column(column(input), dice);
                    int constant = dice.below(3);
                    return switch (dice.below(12)) {
                        case 0, 1 -> new OrderTerm(Integer.toString(constant), row -> constant, false, false);
                        case 2 -> column.computed("@ % 3", value -> (Integer) value % 3);
                        case 3 -> column.computed("-@", value -> -(Integer) value);
                        case 4 ->
                            new OrderTerm(
                                    "coalesce(" + column.value() + ", 1)",
                                    row -> Objects.requireNonNullElse(
                                            column.of().apply(row), 1),
                                    false,
                                    false);
                        default -> column;
                    };
                })
                .limit(width)
                .toList());
    }

    private Relation ranked(Relation input) {
        if (dice.oneIn(6)) {
            return input.distinctOn(column(input), total(input));
        }
        String function = dice.of("row_number", "rank", "dense_rank");
        Relation ranked = input.ranked(
                function,
                dice.some(dice.of(0, 1, 1, 2), input.width()),
                function.equals("row_number") ? total(input) : terms(input));
        return dice.oneIn(4)
                ? ranked
                : ranked.where(
                        Filter.compare(input.width(), dice.of("<=", "<=", "<", "=", ">"), dice.between(-1, 4), dice));
    }

    private Relation combined(Relation left, Relation right) {
        if ((long) left.rows().size() * right.rows().size() > MAX_PAIRS) {
            return left;
        }
        return switch (dice.below(8)) {
            case 0 -> left.lateral(dice.oneIn(2), right, column(left), column(right), total(right), dice.below(3));
            case 1 -> left.withSubquery(dice.of("count", "max", "sum"), right, column(left), column(right));
            case 2, 3 ->
                left.filteredBy(dice.of("IN", "NOT IN", "EXISTS", "NOT EXISTS"), right, column(left), column(right));
            default ->
                left.join(
                        dice.of("INNER", "INNER", "LEFT", "LEFT", "LEFT", "RIGHT", "FULL"),
                        right,
                        column(left),
                        column(right));
        };
    }

    private int column(Relation relation) {
        return dice.below(relation.width());
    }

    /** The first column is a key, and the others repeat. */
    private Relation table(Db db, String name, int size) throws SQLException {
        String sortKey = dice.of("", " ORDER BY (c1)", " ORDER BY (c1, c2)", " ORDER BY (c2, c3, c0)");
        db.run(
                "CREATE TABLE ",
                name,
                " (c0 INTEGER",
                dice.of(" PRIMARY KEY", ""),
                ", c1 INTEGER, c2 INTEGER NOT NULL, c3 INTEGER)",
                sortKey,
                " PROPERTIES (",
                TableModel.tinySizes(dice),
                ")");
        if (dice.oneIn(2)) {
            db.run("CREATE INDEX ON ", name, dice.of(" (c3)", " (c2, c1 DESC)"));
        }
        int spread = dice.of(3, 10, 10 * size + 1);
        List<List<Object>> rows = dice.some(size, 2 * size + 1).stream()
                .map(id -> Arrays.<Object>asList(
                        id,
                        dice.oneIn(6) ? null : (Object) dice.below(6),
                        dice.below(spread),
                        dice.oneIn(4) ? null : (Object) dice.between(-3, 30)))
                .toList();
        int split = dice.below(size + 1);
        db.insert(name, rows.subList(0, split));
        db.run("OPTIMIZE TABLE ", name);
        db.insert(name, rows.subList(split, size));
        return Relation.table(name, WIDTH, rows);
    }
}
