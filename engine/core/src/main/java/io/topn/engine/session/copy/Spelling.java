package io.topn.engine.session.copy;

import io.topn.engine.error.SqlState;
import io.topn.engine.type.Type;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Dates and numbers as spreadsheets write them. A value that could mean two things is refused unless an option decides.
 *
 * @param dateOrder {@code dmy}, {@code mdy} or null
 * @param decimalSeparator a point, a comma or null
 */
record Spelling(@Nullable String dateOrder, @Nullable String decimalSeparator) {
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})([./-])(\\d{1,2})\\2(\\d{4})(\\D.*)?");
    private static final Pattern WITH_POINT = Pattern.compile("[-+]?\\d{1,3}([, '\u00a0\u202f]\\d{3})+(\\.\\d*)?");
    private static final Pattern WITH_COMMA = Pattern.compile("[-+]?(\\d+|\\d{1,3}([. '\u00a0\u202f]\\d{3})+)(,\\d+)?");
    private static final Pattern WHOLE = Pattern.compile("([-+]?\\d+)\\.0*");
    private static final int MONTHS = 12;
    private static final int LONGEST = 64;

    /** Whether values of the type must be respelled even if they could be read as they are. */
    boolean overrides(Type type) {
        return type.isNumeric() && ",".equals(decimalSeparator);
    }

    /** The value as SQL writes it, or as it is. */
    String standard(Type type, String written) {
        String text = written.strip();
        if (text.length() > LONGEST) {
            return text;
        }
        if (type.isNumeric()) {
            String number = number(text.replace('\u2212', '-'));
            Matcher whole = WHOLE.matcher(number);
            return type.isInteger() && whole.matches() ? whole.group(1) : number;
        }
        return type.isTimestamp() || type.id() == Type.Id.DATE ? date(text) : written;
    }

    private String number(String text) {
        String withPoint =
                !",".equals(decimalSeparator) && WITH_POINT.matcher(text).matches()
                        ? text.replaceAll("[^-\\d.]", "")
                        : null;
        String withComma =
                !".".equals(decimalSeparator) && WITH_COMMA.matcher(text).matches()
                        ? text.replaceAll("[^-\\d,]", "").replace(',', '.')
                        : null;
        // One decimal comma casts doubt on every point in the file, so it is never assumed.
        if (withComma != null && decimalSeparator == null && !withComma.equals(withPoint)) {
            throw SqlState.INVALID_TEXT_REPRESENTATION.error("to read \"" + text
                    + "\", say which mark begins the decimals: add DECIMAL_SEPARATOR ',' or DECIMAL_SEPARATOR '.'");
        }
        return withPoint != null ? withPoint : withComma != null ? withComma : text;
    }

    private String date(String text) {
        Matcher date = YEAR_LAST.matcher(text);
        if (!date.matches()) {
            return text;
        }
        int first = Integer.parseInt(date.group(1));
        int second = Integer.parseInt(date.group(3));
        boolean dotted = date.group(2).equals(".");
        if (dateOrder == null && !dotted && first != second && Math.max(first, second) <= MONTHS) {
            throw SqlState.INVALID_DATETIME_FORMAT.error(
                    "\"" + text + "\" could have the day or the month first: add DATE_ORDER 'dmy' or DATE_ORDER 'mdy'");
        }
        boolean dayFirst = dateOrder == null ? dotted || first > MONTHS : dateOrder.equals("dmy");
        return String.format(
                Locale.ROOT,
                "%s-%02d-%02d%s",
                date.group(4),
                dayFirst ? second : first,
                dayFirst ? first : second,
                Objects.requireNonNullElse(date.group(5), ""));
    }
}
