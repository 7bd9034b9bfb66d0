package io.topn.engine.type;

import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import io.topn.memory.vector.LongVector;
import io.topn.memory.vector.VectorBuilder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers from text that has no space around it. The usual forms allocate nothing. */
final class NumberParser {
    private static final long NOT_PLAIN = Long.MIN_VALUE;
    private static final long EXACT_DOUBLE = 1L << 53;
    private static final Pattern INTEGER = Pattern.compile("([+-]?\\d++)(?:\\.0*+)?");
    private static final Pattern FLOAT = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");

    private NumberParser() {}

    /** A whole number. Spreadsheets and data frames save one as {@code 3.0}, so that is read too. */
    static long integer(Type type, char[] text, int from, int to) {
        long value = plain(text, from, to, to);
        if (value != NOT_PLAIN) {
            return type.checkRange(value);
        }
        String written = new String(text, from, to - from);
        Matcher match = INTEGER.matcher(written);
        if (!match.matches()) {
            throw TextParser.invalid(type, written);
        }
        try {
            return type.checkRange(Long.parseLong(match.group(1)));
        } catch (NumberFormatException e) {
            throw outOfRange(type, written);
        }
    }

    static void decimal(Type type, char[] text, int from, int to, VectorBuilder out) {
        if (out instanceof LongVector.Builder longs) {
            int point = point(text, from, to);
            int padding = type.scale() - Math.max(0, to - point - 1);
            long value = plain(text, from, to, point);
            if (value != NOT_PLAIN && padding >= 0 && to - from + padding <= Type.SHORT_DECIMAL_DIGITS) {
                longs.add(Decimals.checkRange(type, value * Decimals.powerOfTen(padding)));
                return;
            }
        }
        Decimals.append(type, Decimals.parse(new String(text, from, to - from)), out);
    }

    static double floating(Type type, char[] text, int from, int to) {
        int point = point(text, from, to);
        long digits = plain(text, from, to, point);
        boolean real = type.id() == Type.Id.REAL;
        if (digits != NOT_PLAIN && Math.abs(digits) < (real ? 1 << 24 : EXACT_DOUBLE) && (!real || to - point <= 11)) {
            // Both operands are exact, so the one division rounds correctly.
            long unit = Decimals.powerOfTen(Math.max(0, to - point - 1));
            double value = real ? (float) digits / (float) unit : (double) digits / unit;
            return digits == 0 && text[from] == '-' ? -0.0 : value;
        }
        String written = new String(text, from, to - from);
        Matcher match = FLOAT.matcher(written);
        if (!match.matches()) {
            return switch (written.toLowerCase(Locale.ROOT)) {
                case "nan" -> Double.NaN;
                case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
                case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
                default -> throw TextParser.invalid(type, written);
            };
        }
        double value = real ? Float.parseFloat(written) : Double.parseDouble(written);
        if (Double.isInfinite(value) || (value == 0 && match.group(1).chars().anyMatch(c -> c > '0'))) {
            throw outOfRange(type, written);
        }
        return value;
    }

    private static int point(char[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] != '.') {
            at++;
        }
        return at;
    }

    /** A sign and digits that fit a long, read as one integer without the point, if any, that is at {@code point}. */
    private static long plain(char[] text, int from, int to, int point) {
        boolean negative = from < to && text[from] == '-';
        int first = negative ? from + 1 : from;
        int count = to - first - (point < to ? 1 : 0);
        if (count <= 0 || count > Type.SHORT_DECIMAL_DIGITS + (point < to ? 0 : 1)) {
            return NOT_PLAIN;
        }
        long value = 0;
        for (int i = first; i < to; i++) {
            int digit = text[i] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (i != point) {
                return NOT_PLAIN;
            }
        }
        return value < 0 ? NOT_PLAIN : negative ? -value : value;
    }

    private static TopNException outOfRange(Type type, String written) {
        return SqlState.NUMERIC_VALUE_OUT_OF_RANGE.error(
                "value " + TextParser.quote(written) + " is out of range for type " + type);
    }
}
