package io.topn.engine.session.history;

import java.util.regex.Pattern;

/** Tells the statements whose values are kept out of the history. It errs on the side of hiding. */
final class Secrets {
    static final String WITHHELD = "withheld, since it may quote a secret";

    private static final Pattern SIGN = Pattern.compile(
            "passw|pwd|secret|token|credential|(?:access|api|private)[-_. ]?key|jdbc:|://[^/@\\s]{1,256}@",
            Pattern.CASE_INSENSITIVE);

    private Secrets() {}

    static boolean occurIn(String text) {
        return SIGN.matcher(text).find();
    }
}
