package io.topn.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.excluded;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.greatest;
import static org.jooq.impl.DSL.multiset;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.primaryKey;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.sequence;
import static org.jooq.impl.DSL.table;
import static org.jooq.impl.DSL.val;

import com.zaxxer.hikari.HikariDataSource;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.exception.DataAccessException;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** jOOQ on a HikariCP pool. DEFAULT is the dialect that it picks for the URL, and POSTGRES the one to choose. */
@ParameterizedClass
@EnumSource(names = {"DEFAULT", "POSTGRES"})
class JooqTest extends FreshDatabase {
    private static final Instant START = Instant.parse("2025-01-01T00:00:00.123456Z");
    private static final Table<?> POST = table(name("post"));
    private static final Field<Long> ID = field(name("post", "id"), SQLDataType.BIGINT);
    private static final Field<Instant> AT = field(name("post", "at"), SQLDataType.INSTANT);
    private static final Field<UUID> AUTHOR = field(name("post", "author"), SQLDataType.UUID);
    private static final Field<String> BODY = field(name("post", "body"), SQLDataType.CLOB);
    private static final Field<Double> SCORE = field(name("post", "score"), SQLDataType.DOUBLE);
    private static final Field<byte[]> DATA = field(name("post", "data"), SQLDataType.BLOB);
    private static final Field<BigDecimal> PRICE = field(name("post", "price"), SQLDataType.NUMERIC(10, 2));
    private static final Field<Boolean> SEEN = field(name("post", "seen"), SQLDataType.BOOLEAN);
    private static final Field<LocalDate> DAY = field(name("post", "day"), SQLDataType.LOCALDATE);
    private static final Field<OffsetDateTime> DUE = field(name("post", "due"), SQLDataType.OFFSETDATETIME);
    private static final Field<LocalDateTime> LOCAL = field(name("post", "local"), SQLDataType.LOCALDATETIME);
    private static final Field<Long[]> TAGS = field(name("post", "tags"), SQLDataType.BIGINT.array());
    private static final List<Field<?>> ALL = List.of(ID, AT, AUTHOR, BODY, SCORE, DATA, PRICE, SEEN, DAY, DUE, LOCAL);

    private final HikariDataSource pool = new HikariDataSource();
    private final DSLContext sql;

    JooqTest(SQLDialect dialect) {
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(3);
        sql = DSL.using(pool, dialect, Sql.multisetsIn(dialect));
    }

    @BeforeEach
    void createTable() {
        sql.createTable(POST)
                .columns(ALL)
                .column(TAGS)
                .constraint(primaryKey(ID))
                .execute();
        sql.createIndex("newest").on(POST, AT.desc(), ID).execute();
        LongStream.range(0, 6).forEach(id -> insert(sql, id));
    }

    @AfterEach
    void closePool() {
        pool.close();
    }

    private static void insert(DSLContext sql, long id) {
        sql.insertInto(POST, ID, AT, AUTHOR, BODY, SCORE)
                .values(id, START.plusSeconds(id / 2), new UUID(0, id), id % 2 == 0 ? "100% Even" : null, (double) id)
                .execute();
    }

    private List<Long> ids(Condition condition) {
        return sql.select(ID).from(POST).where(condition).orderBy(ID).fetch(ID);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyTypeComesBackBoundOrInlined(boolean inlined) {
        Object[] values = {
            9L,
            START,
            new UUID(1, 2),
            "it's \\ ?",
            0.1,
            new byte[] {1, 0, -1, '\\'},
            new BigDecimal("12.50"),
            true,
            LocalDate.of(2024, 2, 29),
            START.atOffset(ZoneOffset.UTC),
            LocalDateTime.of(2024, 3, 31, 2, 30, 0, 1000)
        };
        var insert = sql.insertInto(POST, ALL).values(values);
        assertThat(inlined ? sql.execute(DSL.raw(sql.renderInlined(insert))) : insert.execute())
                .isOne();
        assertThat(sql.select(ALL).from(POST).where(ID.eq(9L)).fetchSingle().intoList())
                .usingRecursiveComparison()
                .withComparatorForType(OffsetDateTime.timeLineOrder(), OffsetDateTime.class)
                .isEqualTo(Arrays.asList(values));
        // The DEFAULT dialect cannot read bytes in a MULTISET.
        assertThat(DSL.using(pool, SQLDialect.POSTGRES)
                        .fetchSingle(select(multiset(select(ALL).from(POST).where(ID.eq(9L)))))
                        .value1()
                        .get(0)
                        .intoList())
                .usingRecursiveComparison()
                .withComparatorForType(OffsetDateTime.timeLineOrder(), OffsetDateTime.class)
                .isEqualTo(Arrays.asList(values));
    }

    @Test
    void multisetsNestAndMayBeEmpty() {
        var inner = multiset(select(val("a"), val(1)));
        var row = sql.select(
                        multiset(select(ID, BODY, inner)
                                .from(POST)
                                .orderBy(ID.desc())
                                .limit(2)),
                        multiset(select(ID).from(POST).where(ID.lt(0L))))
                .fetchSingle();
        assertThat(row.value1()
                        .map(post -> post.value1() + " " + post.value2() + " "
                                + post.value3().get(0).intoList()))
                .containsExactly("5 null [a, 1]", "4 100% Even [a, 1]");
        assertThat(row.value2()).isEmpty();
    }

    /** The DEFAULT dialect cannot bind one. */
    @Test
    void arrays() {
        DSL.using(pool, SQLDialect.POSTGRES)
                .update(POST)
                .set(TAGS, new Long[] {1L, null})
                .execute();
        assertThat(sql.selectDistinct(TAGS).from(POST).fetchSingle().value1()).containsExactly(1L, null);
    }

    @Test
    void conditions() {
        assertThat(ids(BODY.containsIgnoreCase("0% even"))).containsExactly(0L, 2L, 4L);
        assertThat(ids(BODY.startsWith("100%").and(BODY.endsWith("n")).and(BODY.contains("% E"))))
                .containsExactly(0L, 2L, 4L);
        assertThat(ids(BODY.likeRegex("^1.*n$").and(AUTHOR.in(new UUID(0, 2), new UUID(0, 3)))))
                .containsExactly(2L);
        assertThat(ids(ID.eq(DSL.any(1L, 3L)).and(BODY.isNotDistinctFrom((String) null))))
                .containsExactly(1L, 3L);
        assertThat(ids(DSL.row(AT, AUTHOR).gt(START.plusSeconds(2), new UUID(0, 4))))
                .containsExactly(5L);
        assertThat(ids(AT.between(START, START.plusMillis(1)))).containsExactly(0L, 1L);
    }

    @Test
    void upserts() {
        sql.insertInto(POST, ID, SCORE)
                .values(1L, 7.0)
                .values(5L, 2.0)
                .values(6L, 3.0)
                .onConflict(ID)
                .doUpdate()
                .set(SCORE, greatest(SCORE, excluded(SCORE)))
                .execute();
        // The DEFAULT dialect would leave the clause out.
        assertThat(DSL.using(pool, SQLDialect.POSTGRES)
                        .insertInto(POST, ID)
                        .values(1L)
                        .onConflictDoNothing()
                        .execute())
                .isZero();
        assertThat(column("SELECT score FROM post WHERE id IN (1, 5, 6) ORDER BY id"))
                .containsExactly("7", "5", "3");
    }

    @Test
    void updatesAndDeletes() {
        assertThat(sql.update(POST).set(SCORE, SCORE.plus(1)).where(ID.ge(4L)).execute())
                .isEqualTo(2);
        assertThat(sql.update(POST)
                        .set(BODY, "new")
                        .where(ID.eq(1L))
                        .returningResult(BODY)
                        .fetchOne(BODY))
                .isEqualTo("new");
        assertThat(sql.deleteFrom(POST).where(ID.gt(0L)).orderBy(ID).limit(2).execute())
                .isEqualTo(2);
        assertThat(sql.deleteFrom(POST)
                        .where(ID.in(select(ID).from(POST).orderBy(ID.desc()).limit(1)))
                        .execute())
                .isOne();
        assertThat(ids(DSL.noCondition())).containsExactly(0L, 3L, 4L);
    }

    @Test
    void batches() {
        assertThat(sql.batch(sql.insertInto(POST, ID, AT).values((Long) null, null))
                        .bind(7L, START)
                        .bind(8L, null)
                        .execute())
                .containsExactly(1, 1);
        assertThat(sql.batch(
                                sql.deleteFrom(POST).where(AT.eq(START)),
                                sql.update(POST).set(SEEN, true))
                        .execute())
                .containsExactly(3, 5);
    }

    @Test
    void sequences() {
        var ticket = sequence(name("ticket"), SQLDataType.BIGINT);
        sql.createSequence(ticket).startWith(5).execute();
        assertThat(List.of(sql.nextval(ticket), sql.nextval(ticket), sql.currval(ticket)))
                .containsExactly(5L, 6L, 6L);
    }

    @Test
    void alteringATable() {
        sql.alterTable(POST)
                .addColumn("views", SQLDataType.INTEGER.notNull().defaultValue(3))
                .execute();
        sql.alterTable(POST).renameColumn("views").to("hits").execute();
        sql.createView("hot", "n").as(select(field(name("hits"))).from(POST)).execute();
        assertThat(column("SELECT sum(n) FROM hot")).containsExactly("18");
        sql.dropView("hot").execute();
        sql.truncate(POST).execute();
        assertThat(sql.fetchCount(POST)).isZero();
        sql.dropTableIfExists(POST).execute();
        assertThat(sql.meta().getTables("post")).isEmpty();
    }

    @Test
    void workersSkipLockedRows() {
        Function<DSLContext, List<Long>> claim = worker -> worker.select(ID)
                .from(POST)
                .orderBy(ID)
                .limit(2)
                .forUpdate()
                .skipLocked()
                .fetch(ID);
        sql.transaction(first -> {
            assertThat(claim.apply(first.dsl())).containsExactly(0L, 1L);
            assertThat(claim.apply(sql)).containsExactly(2L, 3L);
        });
    }

    @Test
    void aLockIsWaitedForOnlyAsLongAsAsked() {
        DSL.using(pool, SQLDialect.POSTGRES).transaction(worker -> {
            assertThat(worker.dsl()
                            .select(ID)
                            .from(POST)
                            .where(ID.eq(1L))
                            .forUpdate()
                            .wait(3)
                            .fetch(ID))
                    .containsExactly(1L);
            assertThat(worker.dsl().fetchValue("SHOW lock_timeout")).isEqualTo("3000");
        });
    }

    @Test
    void aFailedNestedTransactionLeavesTheOuterOneAndItsConnection() {
        sql.transaction(outer -> {
            insert(outer.dsl(), 11);
            assertThatThrownBy(() -> outer.dsl().transaction(inner -> {
                        insert(inner.dsl(), 12);
                        insert(inner.dsl(), 11);
                    }))
                    .isInstanceOfSatisfying(
                            DataAccessException.class,
                            error -> assertThat(error.sqlState()).isEqualTo("23505"));
            assertThat(outer.dsl()
                            .insertInto(POST, ID)
                            .values(13L)
                            .returningResult(ID)
                            .fetchOne(ID))
                    .isEqualTo(13);
        });
        assertThat(ids(ID.gt(10L))).containsExactly(11L, 13L);
    }
}
