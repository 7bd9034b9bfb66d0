package io.topn.hibernate;

import org.hibernate.dialect.Dialect;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolver;
import org.jspecify.annotations.Nullable;

/** Chooses {@link TopNDialect} by the product's name. Hibernate loads it as a service. */
public final class TopNDialectResolver implements DialectResolver {
    @Override
    public @Nullable Dialect resolveDialect(DialectResolutionInfo info) {
        return "TopN".equals(info.getDatabaseName()) ? new TopNDialect(info) : null;
    }
}
