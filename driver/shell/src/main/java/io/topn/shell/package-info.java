/** The command line. It reaches the database through JDBC. Start reading at {@link io.topn.shell.Main}. */
@NullMarked
package io.topn.shell;

import org.jspecify.annotations.NullMarked;
