/** The Hibernate dialect, which Hibernate finds by itself. Only {@link io.topn.hibernate.TopNDialect}'s name is public API. */
@NullMarked
package io.topn.hibernate;

import org.jspecify.annotations.NullMarked;
