/** The database type that Flyway loads as a plugin. An application names none of these classes. Start reading at {@link TopNDatabaseType}. */
@NullMarked
package io.topn.flyway;

import org.jspecify.annotations.NullMarked;
