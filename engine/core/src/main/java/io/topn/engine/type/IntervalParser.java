package io.topn.engine.type;

import io.topn.engine.error.TopNException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code 1 day 2 hours}, {@code 3 days 04:05:06}, {@code 90s}, {@code 1-2}, {@code 1 week ago} and ISO 8601. */
final class IntervalParser {
    private static final String NUMBER = "([+-]?(?:\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30}))";
    private static final Pattern PART = Pattern.compile(
            "[\\s,]*+(?:([+-]?)(\\d{1,12}):(\\d\\d?)(?::(\\d\\d?(?:\\.\\d{0,30})?))?|([+-]?)(\\d{1,9})-(\\d\\d?)(?!\\S)|"
                    + NUMBER + "(?:\\s*+([a-z]++)|(?=\\s++[+-]?\\d++:)|$))");
    private static final Pattern ISO =
            Pattern.compile("p(?=.)(?:#y)?(?:#m)?(?:#w)?(?:#d)?(?:t(?:#h)?(?:#m)?(?:#s)?)?".replace("#", NUMBER));
    private static final List<String> ISO_UNITS = List.of("y", "mon", "w", "d", "h", "m", "s");

    private BigDecimal months = BigDecimal.ZERO;
    private BigDecimal days = BigDecimal.ZERO;
    private BigDecimal micros = BigDecimal.ZERO;
    private final String original;

    private IntervalParser(String original) {
        this.original = original;
    }

    static Interval parse(String text) {
        return new IntervalParser(text).read(text.strip().toLowerCase(Locale.ROOT));
    }

    private Interval read(String text) {
        Matcher iso = ISO.matcher(text);
        if (iso.matches()) {
            for (int i = 0; i < ISO_UNITS.size(); i++) {
                add(iso.group(i + 1), ISO_UNITS.get(i));
            }
            return Interval.of(months, days, micros);
        }
        boolean ago = text.endsWith(" ago");
        int end = ago ? text.length() - " ago".length() : text.length();
        Matcher part = PART.matcher(text);
        int at = text.startsWith("@") ? 1 : 0;
        do {
            if (!part.region(at, end).lookingAt()) {
                throw invalid();
            }
            at = part.end();
            if (part.group(2) != null) {
                add(part.group(1) + part.group(2), "h");
                add(part.group(1) + part.group(3), "m");
                add(part.group(4) == null ? null : part.group(1) + part.group(4), "s");
            } else if (part.group(6) != null) {
                add(part.group(5) + part.group(6), "y");
                add(part.group(5) + part.group(7), "mon");
            } else {
                // A bare number counts days before a time, and otherwise seconds.
                add(part.group(8), part.group(9) != null ? part.group(9) : at < end ? "d" : "s");
            }
        } while (at < end);
        Interval interval = Interval.of(months, days, micros);
        return ago ? interval.negated() : interval;
    }

    private void add(@Nullable String number, String name) {
        if (number == null) {
            return;
        }
        Interval unit = DateUnit.find(name).orElseThrow(this::invalid).length();
        BigDecimal amount = new BigDecimal(number);
        months = months.add(amount.multiply(BigDecimal.valueOf(unit.months())));
        days = days.add(amount.multiply(BigDecimal.valueOf(unit.days())));
        micros = micros.add(amount.multiply(BigDecimal.valueOf(unit.micros())));
    }

    private TopNException invalid() {
        return TextParser.invalid(Type.INTERVAL, original);
    }
}
