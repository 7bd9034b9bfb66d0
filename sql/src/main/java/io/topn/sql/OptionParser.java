package io.topn.sql;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Lists of names with constant values: settings, table properties and the options of COPY. */
final class OptionParser {
    private final Tokens in;

    OptionParser(Tokens in) {
        this.in = in;
    }

    /** {@code a = 1, 'b' = 'x'}. */
    Map<String, String> assignments() {
        return options(() -> {
            in.expect("=");
            return value();
        });
    }

    /** {@code FORMAT csv, DELIMITER = ';', HEADER}. */
    Map<String, String> looseOptions() {
        return options(() -> in.accept("=") || !(in.at(",") || in.at(")")) ? value() : "true");
    }

    String key() {
        if (in.peek().kind() == Token.Kind.STRING) {
            return in.next().text().toLowerCase(Locale.ROOT);
        }
        StringBuilder key = new StringBuilder(in.lowerCaseLabel());
        while (in.accept(".")) {
            key.append('.').append(in.lowerCaseLabel());
        }
        return key.toString();
    }

    String value() {
        if (in.accept("-")) {
            if (!in.peek().isNumber()) {
                throw in.expected("a number");
            }
            return "-" + in.next().text();
        }
        Token token = in.peek();
        if (!token.isLabel() && !token.isNumber() && token.kind() != Token.Kind.STRING) {
            throw in.expected("a value");
        }
        return in.next().text();
    }

    private Map<String, String> options(Supplier<String> value) {
        Map<String, String> options = new LinkedHashMap<>();
        do {
            String key = key();
            if (options.containsKey(key)) {
                throw in.malformed("\"" + key + "\" is given twice");
            }
            options.put(key, value.get());
        } while (in.accept(","));
        return Collections.unmodifiableMap(options);
    }
}
