package io.topn.engine.catalog;

/** What happens when a row is inserted under a sort key that another row has. */
public enum Model {
    /** Both are kept. */
    DUPLICATE,
    /** The writer finds the older row and deletes it. */
    MERGE_ON_WRITE,
    /** Both are stored, and readers hide the older. */
    MERGE_ON_READ;

    public boolean replaces() {
        return this != DUPLICATE;
    }
}
