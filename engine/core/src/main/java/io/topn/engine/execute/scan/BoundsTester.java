package io.topn.engine.execute.scan;

import io.topn.engine.expression.EvaluationContext;
import io.topn.engine.storage.Bounds;
import io.topn.engine.storage.Domain;
import org.jspecify.annotations.Nullable;

/** Keeps the blocks whose bounds allow a passing row. */
record BoundsTester(Blocks blocks, EvaluationContext context) implements Condition.Tester {
    @Override
    public int keep(Condition.ColumnIn leaf, int[] items, int count) {
        return keep(blocks.ownBounds(leaf.column()), leaf.domain(), items, count);
    }

    @Override
    public int keep(Condition.Computed leaf, int[] items, int count) {
        return keep(leaf.value().bounds(blocks, context), leaf.domain(), items, count);
    }

    private static int keep(@Nullable Bounds bounds, Domain domain, int[] items, int count) {
        if (bounds == null) {
            return count;
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (domain.overlaps(bounds, items[i])) {
                items[kept++] = items[i];
            }
        }
        return kept;
    }
}
