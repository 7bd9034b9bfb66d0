package io.topn.sql.tree;

/** Anything that can be executed. */
public sealed interface Statement permits Query, Dml, Ddl, Command, TransactionControl {}
