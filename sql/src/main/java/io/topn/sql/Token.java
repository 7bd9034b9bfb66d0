package io.topn.sql;

/**
 * A word, literal or symbol.
 *
 * @param text what it stands for: a name or string without its quotes and escapes, else the characters as written
 * @param key what the grammar matches: a bare word in upper case, or a symbol; empty for everything else
 * @param start the offset of its first character
 * @param end the offset after its last character
 */
record Token(Kind kind, String text, String key, int start, int end) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        HEX_STRING,
        INTEGER,
        DECIMAL,
        /** {@code $1}. */
        NUMBERED_PARAMETER,
        SYMBOL,
        /** A comment that starts with a plus sign. */
        HINT,
        /** Text that is no token; {@code text} says why. */
        INVALID,
        END
    }

    boolean is(String expected) {
        return key.equals(expected);
    }

    /** Whether this can be a name where nothing else could stand, as after a dot or AS. */
    boolean isLabel() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    boolean isName() {
        return isLabel() && !Keywords.RESERVED.contains(key);
    }

    boolean isNumber() {
        return kind == Kind.INTEGER || kind == Kind.DECIMAL;
    }
}
