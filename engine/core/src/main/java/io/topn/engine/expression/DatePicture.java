package io.topn.engine.expression;

import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import io.topn.engine.type.Times;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A template of {@code to_char}, {@code to_date} and {@code to_timestamp}, such as {@code YYYY-MM-DD HH24:MI}. */
final class DatePicture {
    private static final Pattern TOKEN = Pattern.compile(
            "\"([^\"]*)\"?|(fm)?(yyyy|iyyy|yy|month|mon|mm|ddd|dd|day|dy|hh24|hh12|hh|mi|ss|ms|us|am|pm|iw|id|q|of)|.",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final int LONGEST_NAME = 9;

    private final String picture;
    private final DateTimeFormatter writer;
    private final DateTimeFormatter reader;

    DatePicture(String picture) {
        this.picture = picture;
        this.writer = build(false);
        this.reader = build(true);
    }

    String format(long instant, ZoneId zone) {
        return writer.format(Times.instant(instant).atZone(zone));
    }

    /** The instant, in the zone unless the text has an offset. */
    long parse(String text, ZoneId zone) {
        try {
            TemporalAccessor fields = reader.parse(text.strip());
            LocalDate date = fields.query(TemporalQueries.localDate());
            if (date == null) {
                date = LocalDate.of(
                        fields.isSupported(ChronoField.YEAR) ? fields.get(ChronoField.YEAR) : 1,
                        fields.isSupported(ChronoField.MONTH_OF_YEAR) ? fields.get(ChronoField.MONTH_OF_YEAR) : 1,
                        1);
            }
            LocalTime time = Objects.requireNonNullElse(fields.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
            return Times.toInstant(
                    Times.micros(date.atTime(time)),
                    Objects.requireNonNullElse(fields.query(TemporalQueries.zone()), zone));
        } catch (java.time.DateTimeException e) {
            throw new TopNException(
                    SqlState.INVALID_DATETIME_FORMAT,
                    "\"" + text + "\" is not a date of the form \"" + picture + "\"",
                    e);
        }
    }

    private DateTimeFormatter build(boolean reading) {
        DateTimeFormatterBuilder format =
                new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
        boolean halves = Pattern.compile("(?i)[ap]m").matcher(picture).find();
        for (Matcher token = TOKEN.matcher(picture); token.find(); ) {
            String code = token.group(3);
            if (code == null) {
                format.appendLiteral(token.group(1) != null ? token.group(1) : token.group());
                continue;
            }
            boolean padded = token.group(2) == null;
            int nameWidth = padded && !reading ? LONGEST_NAME : 0;
            switch (code.toLowerCase(Locale.ROOT)) {
                case "yyyy" -> number(format, ChronoField.YEAR, 4, padded);
                case "iyyy" -> number(format, IsoFields.WEEK_BASED_YEAR, 4, padded);
                case "yy" -> format.appendValueReduced(ChronoField.YEAR, 2, 2, 1970);
                case "mm" -> number(format, ChronoField.MONTH_OF_YEAR, 2, padded);
                case "ddd" -> number(format, ChronoField.DAY_OF_YEAR, 3, padded);
                case "dd" -> number(format, ChronoField.DAY_OF_MONTH, 2, padded);
                case "hh24" -> number(format, ChronoField.HOUR_OF_DAY, 2, padded);
                case "hh12", "hh" ->
                    number(
                            format,
                            reading && !halves ? ChronoField.HOUR_OF_DAY : ChronoField.CLOCK_HOUR_OF_AMPM,
                            2,
                            padded);
                case "mi" -> number(format, ChronoField.MINUTE_OF_HOUR, 2, padded);
                case "ss" -> number(format, ChronoField.SECOND_OF_MINUTE, 2, padded);
                case "ms" -> format.appendFraction(ChronoField.NANO_OF_SECOND, 3, 3, false);
                case "us" -> format.appendFraction(ChronoField.NANO_OF_SECOND, 6, 6, false);
                case "iw" -> number(format, IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2, padded);
                case "id" -> number(format, ChronoField.DAY_OF_WEEK, 1, padded);
                case "q" -> number(format, IsoFields.QUARTER_OF_YEAR, 1, padded);
                case "of" -> format.appendOffset("+HH:mm", "+00");
                case "month", "mon" ->
                    format.appendText(
                            ChronoField.MONTH_OF_YEAR, names(Month.values(), code, code.length() == 3, nameWidth));
                case "day", "dy" ->
                    format.appendText(
                            ChronoField.DAY_OF_WEEK, names(DayOfWeek.values(), code, code.length() == 2, nameWidth));
                default ->
                    format.appendText(
                            ChronoField.AMPM_OF_DAY, Map.of(0L, inCaseOf(code, "AM"), 1L, inCaseOf(code, "PM")));
            }
        }
        return format.toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
    }

    private static void number(DateTimeFormatterBuilder format, TemporalField field, int width, boolean padded) {
        format.appendValue(
                field,
                padded ? width : 1,
                field.range().getMaximum() > 999 ? 9 : width,
                field.range().getMinimum() < 0 ? SignStyle.NORMAL : SignStyle.NOT_NEGATIVE);
    }

    private static Map<Long, String> names(Enum<?>[] values, String code, boolean abbreviated, int width) {
        Map<Long, String> names = new HashMap<>();
        for (int i = 0; i < values.length; i++) {
            String name = inCaseOf(code, values[i].name());
            names.put(
                    i + 1L, abbreviated ? name.substring(0, 3) : name + " ".repeat(Math.max(0, width - name.length())));
        }
        return names;
    }

    private static String inCaseOf(String code, String upperCase) {
        int capitals = Character.isLowerCase(code.charAt(0))
                ? 0
                : Character.isLowerCase(code.charAt(1)) ? 1 : upperCase.length();
        return upperCase.substring(0, capitals) + upperCase.substring(capitals).toLowerCase(Locale.ROOT);
    }
}
