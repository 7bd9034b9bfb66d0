package io.topn.sql.tree;

import org.jspecify.annotations.Nullable;

/** The options of a sequence or an identity column; null where one was not written. */
public record SequenceOptions(
        @Nullable TypeName type,
        @Nullable Long start,
        @Nullable Long increment,
        @Nullable Long min,
        @Nullable Long max,
        @Nullable Boolean cycle) {
    public static final SequenceOptions NONE = new SequenceOptions(null, null, null, null, null, null);
}
