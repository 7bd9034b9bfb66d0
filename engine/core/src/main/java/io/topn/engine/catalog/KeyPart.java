package io.topn.engine.catalog;

import io.topn.memory.vector.SortOrder;
import java.util.List;

/** One column, by id, of a sort key or an index. */
public record KeyPart(int column, SortOrder order) {
    public static List<Integer> columns(List<KeyPart> key) {
        return key.stream().map(KeyPart::column).toList();
    }
}
