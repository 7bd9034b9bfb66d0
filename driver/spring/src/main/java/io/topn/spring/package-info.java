/** Hooks that Spring Boot and Spring Data JDBC load from {@code spring.factories}. An application names none of them. Start reading at {@link TopNDefaults}. */
@NullMarked
package io.topn.spring;

import org.jspecify.annotations.NullMarked;
