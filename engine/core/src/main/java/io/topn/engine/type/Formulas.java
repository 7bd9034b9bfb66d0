package io.topn.engine.type;

import java.util.regex.Pattern;

/** Keeps exported text from running as a formula when a spreadsheet opens it. */
public final class Formulas {
    /** Starts as a formula does, and is not just a signed number. */
    private static final Pattern FORMULA = Pattern.compile("(?![+-]\\d++(\\.\\d++)?\\z) *+[=+\\-@\t\r]");

    private Formulas() {}

    public static String defused(String text) {
        return !text.isEmpty() && text.charAt(0) <= '@' && FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }
}
