/** What a query really did, counted as it ran. Start reading at {@link io.topn.engine.profile.Counters}. */
@NullMarked
package io.topn.engine.profile;

import org.jspecify.annotations.NullMarked;
