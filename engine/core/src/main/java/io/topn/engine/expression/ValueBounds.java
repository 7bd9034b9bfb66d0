package io.topn.engine.expression;

import io.topn.engine.expression.ScalarFunction.Monotonicity;
import io.topn.engine.expression.ScalarFunction.Volatility;
import io.topn.engine.type.Decimals;
import io.topn.engine.type.Times;
import io.topn.memory.vector.DoubleVector;
import io.topn.memory.vector.Kind;
import io.topn.memory.vector.Vector;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds on the values of an expression in each of some blocks of rows. They may be looser than the values, and those
 * of a BYTES variable need not be values of its type.
 *
 * @param lower at or below each of a block's values; NULL if there is no such bound
 * @param upper at or above them; NULL likewise
 * @param mayHaveValues whether a block may hold anything but NULL; if not, its bounds mean nothing
 */
public record ValueBounds(Vector lower, Vector upper, boolean[] mayBeNull, boolean[] mayHaveValues) {
    /** The bounds that follow from those of the variables, or null if none do. It raises no error. */
    public static @Nullable ValueBounds of(
            Expression expression,
            Function<Variable, @Nullable ValueBounds> variables,
            int blocks,
            EvaluationContext context) {
        return blocks == 0 ? null : new BoundsDeriver(variables, blocks, context).derive(expression);
    }

    /**
     * The variable whose order the expression keeps, if it has one: the expression never falls as it rises, though
     * different values may tie. It is NULL just where the variable is, unless it is NULL in every row.
     */
    public static @Nullable Variable risingIn(Expression expression, ZoneId zone) {
        if (expression instanceof Variable variable) {
            return variable;
        }
        ScalarFunction function = Expressions.functionOf(expression);
        List<Expression> arguments = expression.children();
        int[] varying = IntStream.range(0, arguments.size())
                .filter(i -> !Expressions.isScalar(arguments.get(i)))
                .toArray();
        if (function == null || !function.strict() || varying.length != 1) {
            return null;
        }
        boolean first = varying[0] == 0;
        boolean last = varying[0] == arguments.size() - 1;
        Expression other = arguments.get(first ? arguments.size() - 1 : 0);
        // Adding an infinity would turn the least value into NaN, which is the greatest.
        boolean finite = arguments.size() == 1 || other.type().kind() != Kind.DOUBLE || !Double.isNaN(sign(other));
        boolean rises = switch (monotonicity(expression, function, zone)) {
            case NONE, MAGNITUDE -> false;
            case RISING -> finite;
            case RISING_IN_FIRST -> first;
            case RISING_IN_LAST -> last;
            case DIFFERENCE -> !last && finite;
            case PRODUCT -> sign(other) > 0;
            case QUOTIENT -> first && sign(other) > 0;
        };
        return rises ? risingIn(arguments.get(varying[0]), zone) : null;
    }

    static Monotonicity monotonicity(Expression call, ScalarFunction function, ZoneId zone) {
        boolean unruly = function.volatility() == Volatility.STABLE && !Times.datesAlwaysRise(zone);
        // NUMERIC quotients are rounded to a number of places that depends on their size.
        boolean rounded =
                function.monotonicity() == Monotonicity.QUOTIENT && call.type().kind() == Kind.BYTES;
        return unruly || rounded ? Monotonicity.NONE : function.monotonicity();
    }

    /** The sign of a finite constant, and NaN for anything else. */
    private static double sign(Expression number) {
        if (!(number instanceof Constant constant) || constant.isNull()) {
            return Double.NaN;
        }
        if (constant.value() instanceof DoubleVector doubles) {
            return Double.isFinite(doubles.get(0)) ? Math.signum(doubles.get(0)) : Double.NaN;
        }
        return Decimals.get(constant.type(), constant.value(), 0).signum();
    }
}
