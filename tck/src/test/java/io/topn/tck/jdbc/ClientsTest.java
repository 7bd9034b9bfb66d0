package io.topn.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.table;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.exception.DataAccessException;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** jOOQ on a HikariCP pool, with nothing configured but the URL. */
class ClientsTest {
    private static final Instant START = Instant.parse("2025-01-01T00:00:00.123456Z");
    private static final Table<?> POST = table(name("post"));
    private static final Field<Long> ID = field(name("post", "id"), SQLDataType.BIGINT);
    private static final Field<Instant> AT = field(name("post", "at"), SQLDataType.INSTANT);
    private static final Field<UUID> AUTHOR = field(name("post", "author"), SQLDataType.UUID);
    private static final Field<String> BODY = field(name("post", "body"), SQLDataType.VARCHAR);

    private final HikariDataSource pool = new HikariDataSource();

    @BeforeEach
    void open(@TempDir Path folder) {
        pool.setJdbcUrl("jdbc:topn:" + folder);
        pool.setMaximumPoolSize(3);
        DSL.using(pool, SQLDialect.DEFAULT)
                .execute(
                        "CREATE TABLE post (id bigint PRIMARY KEY, at timestamptz, author uuid, body text) ORDER BY (at, id)");
    }

    @AfterEach
    void close() {
        pool.close();
    }

    private static void insert(DSLContext sql, long id) {
        sql.insertInto(POST, ID, AT, AUTHOR, BODY)
                .values(id, START.plusSeconds(id / 2), new UUID(0, id), id % 2 == 0 ? "100% Even" : null)
                .execute();
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "POSTGRES"})
    void concurrentWritesArePagedBySeeking(SQLDialect dialect) {
        DSLContext sql = DSL.using(pool, dialect);
        CompletableFuture.allOf(LongStream.range(0, 20)
                        .mapToObj(id -> CompletableFuture.runAsync(() -> insert(sql, id)))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        var page = sql.select(ID, AT, AUTHOR)
                .from(POST)
                .orderBy(AT.desc(), ID.desc())
                .seek(START.plusSeconds(5), 11L)
                .limit(3)
                .fetch();
        assertThat(page.getValues(ID)).containsExactly(10L, 9L, 8L);
        assertThat(page.get(0).intoList()).containsExactly(10L, START.plusSeconds(5), new UUID(0, 10));
        assertThat(sql.fetchCount(POST, BODY.containsIgnoreCase("0% even"))).isEqualTo(10);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "POSTGRES"})
    void aFailedNestedTransactionLeavesTheOuterOneAndItsConnection(SQLDialect dialect) {
        DSLContext sql = DSL.using(pool, dialect);
        sql.transaction(outer -> {
            insert(outer.dsl(), 1);
            assertThatThrownBy(() -> outer.dsl().transaction(inner -> {
                        insert(inner.dsl(), 2);
                        insert(inner.dsl(), 1);
                    }))
                    .isInstanceOfSatisfying(
                            DataAccessException.class,
                            error -> assertThat(error.sqlState()).isEqualTo("23505"));
            assertThat(outer.dsl()
                            .insertInto(POST, ID)
                            .values(3L)
                            .returningResult(ID)
                            .fetchOne(ID))
                    .isEqualTo(3);
        });
        assertThat(sql.select(ID).from(POST).orderBy(ID).fetch(ID)).containsExactly(1L, 3L);
    }
}
