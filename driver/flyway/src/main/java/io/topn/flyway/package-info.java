/** The database type that Flyway loads as a plugin. An application names none of these classes. */
@NullMarked
package io.topn.flyway;

import org.jspecify.annotations.NullMarked;
