package io.topn.engine.catalog;

import java.util.List;

/** One more order of a table's rows, and perhaps a promise that no two of them share a key without NULLs. */
public record Index(String name, Role role, List<KeyPart> key) {
    public enum Role {
        PLAIN,
        UNIQUE_INDEX,
        UNIQUE_CONSTRAINT,
        PRIMARY_KEY
    }

    public boolean unique() {
        return role != Role.PLAIN;
    }

    public boolean isConstraint() {
        return role == Role.UNIQUE_CONSTRAINT || role == Role.PRIMARY_KEY;
    }

    public List<Integer> columns() {
        return KeyPart.columns(key);
    }

    /** Whether the key consists of exactly these columns, in any order. */
    public boolean isOn(List<Integer> columns) {
        return columns.size() == key.size() && columns.containsAll(columns());
    }
}
