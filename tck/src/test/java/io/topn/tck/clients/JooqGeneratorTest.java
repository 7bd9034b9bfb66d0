package io.topn.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.Collectors;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.UpdatableRecord;
import org.jooq.codegen.GenerationTool;
import org.jooq.impl.DSL;
import org.jooq.meta.jaxb.Configuration;
import org.jooq.meta.jaxb.Database;
import org.jooq.meta.jaxb.Generator;
import org.jooq.meta.jaxb.Jdbc;
import org.jooq.meta.jaxb.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** jOOQ's code generator, which knows TopN only through JDBC's metadata. */
class JooqGeneratorTest extends FreshDatabase {
    @Test
    void generatedClassesHaveTheTypesAndKeysAndStoreRecords(@TempDir Path folder) throws Exception {
        Sql.run(url, """
                CREATE TABLE author (id BIGSERIAL PRIMARY KEY, name TEXT NOT NULL, code VARCHAR(8) DEFAULT 'x', token UUID, born DATE,
                    seen TIMESTAMPTZ, local TIMESTAMP, price NUMERIC(10, 2), rate DOUBLE PRECISION, ratio REAL, admin BOOLEAN, photo BYTEA,
                    age INT, level SMALLINT, wakes TIME, extra JSONB, tags TEXT[]);
                CREATE TABLE post (id INT PRIMARY KEY, author_id BIGINT REFERENCES author);
                CREATE VIEW names AS SELECT name FROM author
                """);
        GenerationTool.generate(new Configuration()
                .withJdbc(new Jdbc().withDriver("io.topn.jdbc.TopNDriver").withUrl(url))
                .withGenerator(new Generator()
                        .withDatabase(new Database()
                                .withName("org.jooq.meta.jdbc.JDBCDatabase")
                                .withInputSchema("public"))
                        .withTarget(new Target().withPackageName("shop").withDirectory(folder.toString()))));
        try (URLClassLoader classes = Javac.compile(folder);
                Connection connection = DriverManager.getConnection(url)) {
            Class<?> tables = classes.loadClass("shop.Tables");
            Table<?> author = (Table<?>) tables.getField("AUTHOR").get(null);
            assertThat(author.fieldStream()
                            .map(column -> column.getType().getSimpleName())
                            .collect(Collectors.joining(" ")))
                    .isEqualTo(
                            "Long String String UUID LocalDate OffsetDateTime LocalDateTime BigDecimal Double Float Boolean byte[] Integer Short LocalTime JSON Object");
            assertThat(((Table<?>) tables.getField("NAMES").get(null)).fields()).hasSize(1);
            for (SQLDialect dialect : List.of(SQLDialect.DEFAULT, SQLDialect.POSTGRES)) {
                UpdatableRecord<?> record =
                        (UpdatableRecord<?>) DSL.using(connection, dialect).newRecord(author);
                record.set(author.field("name", String.class), dialect.name());
                record.store();
                record.set(author.field("age", Integer.class), 30);
                record.store();
                record.refresh();
                assertThat(record.get("code")).isEqualTo("x");
            }
        }
        assertThat(column("SELECT concat_ws(' ', id, name, age) FROM author ORDER BY id"))
                .containsExactly("1 DEFAULT 30", "2 POSTGRES 30");
    }
}
