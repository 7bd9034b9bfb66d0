package io.topn.engine.catalog;

import java.util.List;

/** A promise that the values of {@code columns}, unless one is NULL, are found in a unique key of the parent table. */
public record ForeignKey(
        String name,
        List<Integer> columns,
        int parentTable,
        List<Integer> parentColumns,
        Action onDelete,
        Action onUpdate) {
    public enum Action {
        NO_ACTION,
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT
    }
}
