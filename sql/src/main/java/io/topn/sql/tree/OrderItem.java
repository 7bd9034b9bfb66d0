package io.topn.sql.tree;

/** One term of an ORDER BY. Where NULLS is not written, NULL counts as the greatest value. */
public record OrderItem(Expr expression, boolean descending, boolean nullsFirst) {}
