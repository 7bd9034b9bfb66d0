package io.topn.memory.vector;

/** A direction, and the end at which NULLs go. */
public enum SortOrder {
    ASC_NULLS_LAST(false, false),
    ASC_NULLS_FIRST(false, true),
    DESC_NULLS_FIRST(true, true),
    DESC_NULLS_LAST(true, false);

    public static final SortOrder ASC = ASC_NULLS_LAST;
    public static final SortOrder DESC = DESC_NULLS_FIRST;

    private final boolean descending;
    private final boolean nullsFirst;

    SortOrder(boolean descending, boolean nullsFirst) {
        this.descending = descending;
        this.nullsFirst = nullsFirst;
    }

    public static SortOrder of(boolean descending, boolean nullsFirst) {
        if (descending) {
            return nullsFirst ? DESC_NULLS_FIRST : DESC_NULLS_LAST;
        }
        return nullsFirst ? ASC_NULLS_FIRST : ASC_NULLS_LAST;
    }

    public boolean descending() {
        return descending;
    }

    public boolean nullsFirst() {
        return nullsFirst;
    }

    public SortOrder reversed() {
        return of(!descending, !nullsFirst);
    }

    /** Negative if {@code a[i]} comes before {@code b[j]}. Either may be NULL. */
    public int compare(Vector a, int i, Vector b, int j) {
        boolean aNull = a.isNull(i);
        boolean bNull = b.isNull(j);
        if (aNull || bNull) {
            return aNull == bNull ? 0 : aNull == nullsFirst ? -1 : 1;
        }
        return descending ? Order.compare(b, j, a, i) : Order.compare(a, i, b, j);
    }

    /** As written after a term of ORDER BY, with the defaults left out. */
    public String suffix() {
        return (descending ? " DESC" : "")
                + (descending == nullsFirst ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
}
