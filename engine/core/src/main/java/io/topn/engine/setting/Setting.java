package io.topn.engine.setting;

import io.topn.engine.error.SqlState;
import java.util.function.Function;

/**
 * The definition of a setting.
 *
 * @param parser turns the user's text into a value, or throws {@link IllegalArgumentException} with what it expects
 */
public record Setting<T>(
        String name, Class<T> type, T defaultValue, Scope scope, Function<String, T> parser, String meaning) {
    public enum Scope {
        /** May differ per session and per statement. SET GLOBAL changes it for later sessions too. */
        SESSION,
        /** Fixed when a session opens, out of the reach of SQL. */
        CONNECTION,
        /** One value for the whole database. */
        DATABASE
    }

    public T parse(String text) {
        try {
            return parser.apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw SqlState.INVALID_PARAMETER_VALUE.error(
                    "invalid value \"" + text + "\" for setting " + name + ": expected " + e.getMessage());
        }
    }
}
