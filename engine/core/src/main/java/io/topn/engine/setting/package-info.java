/** Every setting, defined once in {@link io.topn.engine.setting.Settings}. */
@NullMarked
package io.topn.engine.setting;

import org.jspecify.annotations.NullMarked;
