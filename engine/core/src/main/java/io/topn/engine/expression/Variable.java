package io.topn.engine.expression;

import io.topn.engine.type.Type;

/** A column of a plan. Its id is unique within a statement; its name is only for people. */
public record Variable(int id, String name, Type type) implements Expression {}
