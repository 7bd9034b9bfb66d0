package io.topn.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.topn.spring.TopNDefaults;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.dao.PessimisticLockingFailureException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.relational.core.sql.LockMode;
import org.springframework.data.relational.repository.Lock;
import org.springframework.data.repository.ListCrudRepository;
import org.springframework.data.repository.PagingAndSortingRepository;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** An application that is given only the URL, with Flyway, jOOQ, Spring Data JDBC and Spring's own JDBC classes. */
class SpringBootTest {
    private static final String ADDRESS = "jdbc:topn:mem:boot";
    private static final Instant NOW = Instant.parse("2025-06-01T10:00:00.123456Z");

    private static ConfigurableApplicationContext application;
    private final JdbcClient sql = application.getBean(JdbcClient.class);

    record Line(String item, int amount) {}

    @Table
    record Cart(
            @Id Long id, @Version Integer version, String owner, Instant opened, List<String> tags, List<Line> lines) {}

    interface Carts extends ListCrudRepository<Cart, Long>, PagingAndSortingRepository<Cart, Long> {
        @Lock(LockMode.PESSIMISTIC_WRITE)
        List<Cart> findByOwner(String owner);
    }

    record Event(long id, Instant at, UUID token, String note) {}

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration(
            exclude = HibernateJpaAutoConfiguration.class,
            excludeName = "org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration")
    @EnableJdbcRepositories(considerNestedRepositories = true, basePackageClasses = Carts.class)
    static class Application {}

    @BeforeAll
    static void start() {
        application = Boot.start(Application.class, ADDRESS);
    }

    @AfterAll
    static void stop() {
        application.close();
        Sql.run(ADDRESS, "SHUTDOWN");
    }

    @AfterEach
    void empty() {
        sql.sql("TRUNCATE event, cart RESTART IDENTITY CASCADE").update();
    }

    @Test
    void migratesAndChoosesJooqsPostgresDialect() {
        assertThat(application.getBean(Flyway.class).info().applied()).hasSize(1);
        assertThat(application.getBean(DSLContext.class).dialect()).isEqualTo(SQLDialect.POSTGRES);
        assertThat(application.getBean(DSLContext.class).fetchCount(DSL.table("event")))
                .isZero();
    }

    @Test
    void theDefaultsYieldToTheApplicationAndToOtherDatabases() {
        Map<String, Object> properties = new HashMap<>();
        try (GenericApplicationContext context = new GenericApplicationContext()) {
            ConfigurableEnvironment environment = context.getEnvironment();
            environment.getPropertySources().addFirst(new MapPropertySource("own", properties));
            new TopNDefaults().initialize(context);
            assertThat(environment.getProperty("spring.datasource.driver-class-name"))
                    .isNull();
            properties.put("spring.datasource.url", "jdbc:other:topn");
            assertThat(environment.getProperty("spring.jooq.sql-dialect")).isNull();
            properties.putAll(Map.of("spring.datasource.url", ADDRESS, "spring.jooq.sql-dialect", "DEFAULT"));
            assertThat(environment.getProperty("spring.datasource.driver-class-name"))
                    .isEqualTo("io.topn.jdbc.TopNDriver");
            assertThat(environment.getProperty("spring.jooq.sql-dialect")).isEqualTo("DEFAULT");
        }
    }

    @Test
    void springDataJdbcSavesPagesAndLocksAggregates() {
        Carts carts = application.getBean(Carts.class);
        List<Cart> saved = carts.saveAll(Stream.of("ada", "bo", "cy")
                .map(owner -> new Cart(null, null, owner, NOW, List.of("x", owner), List.of(new Line("tea", 2))))
                .toList());
        assertThat(carts.findAll(PageRequest.of(1, 2, Sort.by("owner").descending())))
                .containsExactly(saved.get(0));
        List<Cart> locked = application.getBean(TransactionTemplate.class).execute(status -> carts.findByOwner("bo"));
        assertThat(locked).containsExactly(saved.get(1));
        carts.save(saved.get(2));
        assertThatThrownBy(() -> carts.save(saved.get(2))).isInstanceOf(OptimisticLockingFailureException.class);
        carts.deleteAll();
        assertThat(carts.count()).isZero();
    }

    @Test
    void jdbcClientBindsReadsAndReturnsKeys() {
        GeneratedKeyHolder keys = new GeneratedKeyHolder();
        UUID token = new UUID(1, 2);
        for (Object time : List.of(NOW, Timestamp.from(NOW), NOW.atOffset(ZoneOffset.ofHours(5)))) {
            sql.sql("INSERT INTO event (at, token, note) VALUES (?, ?, ?)")
                    .params(time, token, null)
                    .update(keys, "id");
            assertThat(sql.sql("SELECT * FROM event WHERE id IN (:ids) AND at = :at")
                            .param("ids", List.of(keys.getKey(), -1))
                            .param("at", time)
                            .query(Event.class)
                            .single())
                    .isEqualTo(new Event(keys.getKey().longValue(), NOW, token, null));
        }
        SimpleJdbcInsert insert = new SimpleJdbcInsert(application.getBean(DataSource.class))
                .withTableName("event")
                .usingGeneratedKeyColumns("id");
        assertThat(insert.executeAndReturnKey(Map.of("at", Timestamp.from(NOW), "token", token, "note", "n")))
                .isEqualTo(4L);
        assertThat(sql.sql("SELECT * FROM event WHERE id = 4")
                        .query(Event.class)
                        .single())
                .isEqualTo(new Event(4, NOW, token, "n"));
    }

    @Test
    void errorsAreTranslated() {
        JdbcTemplate template = new JdbcTemplate(application.getBean(DataSource.class));
        assertThatThrownBy(() -> template.batchUpdate(
                        "INSERT INTO event (id) VALUES (?)", List.of(new Object[] {1}, new Object[] {1})))
                .isInstanceOf(DuplicateKeyException.class);
        assertThatThrownBy(() -> template.update("INSERT INTO line (cart) VALUES (9)"))
                .isExactlyInstanceOf(DataIntegrityViolationException.class);
        assertThatThrownBy(() -> template.execute("SELECT missing FROM event"))
                .isInstanceOf(BadSqlGrammarException.class);
        application.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
            template.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT * FROM event");
            Sql.run(ADDRESS, "UPDATE event SET note = 'first'");
            assertThatThrownBy(() -> template.update("UPDATE event SET note = 'second'"))
                    .isInstanceOf(PessimisticLockingFailureException.class);
        });
        template.setQueryTimeout(1);
        assertThatThrownBy(() -> template.execute("SELECT sum(i) FROM generate_series(1, 1000000000000) AS s(i)"))
                .isInstanceOf(QueryTimeoutException.class);
    }

    @Test
    void aNestedTransactionRollsBackAlone() {
        TransactionTemplate nested = new TransactionTemplate(application.getBean(PlatformTransactionManager.class));
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
        nested.setIsolationLevel(TransactionDefinition.ISOLATION_SERIALIZABLE);
        nested.executeWithoutResult(outer -> {
            sql.sql("INSERT INTO event (note) VALUES ('kept')").update();
            nested.executeWithoutResult(inner -> {
                sql.sql("INSERT INTO event (note) VALUES ('dropped')").update();
                inner.setRollbackOnly();
            });
        });
        assertThat(sql.sql("SELECT note FROM event").query(String.class).list()).containsExactly("kept");
    }
}
