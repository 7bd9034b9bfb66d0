package io.topn.sql;

import java.util.function.Supplier;

/**
 * Bounds the height of the tree being parsed, so that neither the parser nor a later pass can overflow the stack.
 *
 * <p>Height comes from recursion, and from loops that push what was parsed so far down under a new node, as in
 * {@code a + b + c}. Levels are weighed by the stack that they take in later passes.
 */
final class Nesting {
    static final int LIMIT = 500;

    static final int OPERATOR = 1;
    static final int BRACKET = 3;
    static final int JOIN = 3;
    static final int QUERY = 6;

    private final Tokens in;

    /** Of the node being parsed. */
    private int depth;

    /** Of the deepest leaf below it so far. */
    private int deepest;

    Nesting(Tokens in) {
        this.in = in;
    }

    /** Parses a child of the current node. */
    <T> T descend(int weight, Supplier<T> child) {
        int deepestSibling = deepest;
        depth += weight;
        deepest = depth;
        check();
        T node = child.get();
        depth -= weight;
        deepest = Math.max(deepest, deepestSibling);
        return node;
    }

    /** Notes that what has been parsed of the current node becomes the child of a new one. */
    void wrap(int weight) {
        deepest += weight;
        check();
    }

    private void check() {
        if (deepest > LIMIT) {
            throw in.tooDeep();
        }
    }
}
