package io.topn.sql.tree;

/** A node with the text that it was parsed from, for what the catalog keeps as SQL. */
public record Sourced<T>(T node, String text) {}
