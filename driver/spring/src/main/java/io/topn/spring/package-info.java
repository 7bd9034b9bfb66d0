/** Hooks that Spring Boot and Spring Data JDBC load from {@code spring.factories}. An application names none of them. */
@NullMarked
package io.topn.spring;

import org.jspecify.annotations.NullMarked;
