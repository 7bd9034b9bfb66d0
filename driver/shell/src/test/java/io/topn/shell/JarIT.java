package io.topn.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged topn.jar. */
class JarIT {
    private static final Path JAR = Path.of("target", "topn.jar");

    @ParameterizedTest
    @CsvSource({
        "services/org.hibernate.engine.jdbc.dialect.spi.DialectResolver, io.topn.hibernate.TopNDialectResolver",
        "services/org.flywaydb.core.extensibility.Plugin, io.topn.flyway.TopNDatabaseType",
        "spring.factories, io.topn.spring.TopNDefaults",
        "spring.factories, io.topn.spring.TopNDialectProvider"
    })
    void registersEachAdapter(String registry, String adapter) throws IOException {
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.getInputStream(jar.getEntry("META-INF/" + registry)))
                    .asString(StandardCharsets.UTF_8)
                    .contains(adapter);
            assertThat(jar.getEntry(adapter.replace('.', '/') + ".class")).isNotNull();
        }
    }

    @Test
    void holdsNoFrameworkAndWorksWithoutThem() throws IOException, SQLException {
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .noneMatch(name -> name.matches("org/(hibernate|flywaydb|springframework|junit)/.*"));
        }
        try (URLClassLoader alone =
                        new URLClassLoader(new URL[] {JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
                Connection connection = ServiceLoader.load(Driver.class, alone)
                        .findFirst()
                        .orElseThrow()
                        .connect("jdbc:topn:mem:", new Properties());
                ResultSet rows = connection
                        .createStatement()
                        .executeQuery("SELECT i FROM generate_series(1, 9) AS s(i) ORDER BY i DESC LIMIT 1")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getInt(1)).isEqualTo(9);
        }
    }
}
