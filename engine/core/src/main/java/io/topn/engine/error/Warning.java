package io.topn.engine.error;

/** Something that the user should hear of a statement that succeeded. */
public record Warning(String state, String message) {
    /** SQL's general warning. */
    public static Warning notice(String message) {
        return new Warning("01000", message);
    }
}
