/** The tables of {@code information_schema} and {@code system}. Start at {@link io.topn.engine.session.system.SystemTables}. */
@NullMarked
package io.topn.engine.session.system;

import org.jspecify.annotations.NullMarked;
