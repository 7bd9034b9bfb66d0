package io.topn.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;

/** Supplies, at the lowest priority, the properties that Spring Boot cannot derive from a {@code jdbc:topn:} URL. */
public final class TopNDefaults implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final String DRIVER = "io.topn.jdbc.TopNDriver";
    private static final String URL = "spring.datasource.url";

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        context.getEnvironment().getPropertySources().addLast(new Defaults(context.getEnvironment()));
    }

    /** It looks at the URL only when asked, since a test may register one later. */
    private static final class Defaults extends PropertySource<Object> {
        private final Environment environment;

        Defaults(Environment environment) {
            super("topnDefaults");
            this.environment = environment;
        }

        @Override
        public @Nullable String getProperty(String name) {
            return switch (name) {
                case "spring.datasource.driver-class-name" -> ifTopN(URL, DRIVER);
                case "spring.flyway.driver-class-name" -> ifTopN("spring.flyway.url", DRIVER);
                case "spring.jooq.sql-dialect" -> ifTopN(URL, "POSTGRES");
                default -> null;
            };
        }

        private @Nullable String ifTopN(String urlProperty, String value) {
            return environment.resolvePlaceholders("${" + urlProperty + ":}").startsWith("jdbc:topn:") ? value : null;
        }
    }
}
