package io.topn.engine.catalog;

import io.topn.memory.vector.SortOrder;
import java.util.Arrays;
import java.util.List;

/** One column, by id, of a sort key or an index. */
public record KeyPart(int column, SortOrder order) {
    public static List<Integer> columns(List<KeyPart> key) {
        Integer[] ids = new Integer[key.size()];
        Arrays.setAll(ids, i -> key.get(i).column());
        return List.of(ids);
    }
}
