package io.topn.tck.clients;

import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts Spring Boot applications. */
final class Boot {
    private Boot() {}

    static ConfigurableApplicationContext start(Class<?> application, String url, String... properties) {
        return new SpringApplicationBuilder(application)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(properties)
                .run("--spring.datasource.url=" + url);
    }
}
