package io.topn.tck.clients;

import static io.topn.tck.clients.Forum.assertCheapPage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.multiset;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.orderBy;
import static org.jooq.impl.DSL.partitionBy;
import static org.jooq.impl.DSL.rank;
import static org.jooq.impl.DSL.rowNumber;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.sum;
import static org.jooq.impl.DSL.table;

import io.topn.jdbc.TopNDataSource;
import java.time.Instant;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.ResultQuery;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each Top-N shape that jOOQ writes reads few rows of a large table. */
@ParameterizedClass
@EnumSource(names = {"DEFAULT", "POSTGRES"})
class JooqPagingTest {
    private static final Table<?> POST = table(name("post"));
    private static final Field<Long> ID = field(name("post", "id"), SQLDataType.BIGINT);
    private static final Field<Long> BY = field(name("post", "author_id"), SQLDataType.BIGINT);
    private static final Field<Integer> BOARD = field(name("post", "board"), SQLDataType.INTEGER);
    private static final Field<Integer> SCORE = field(name("post", "score"), SQLDataType.INTEGER);
    private static final Field<Integer> LIKES = field(name("post", "likes"), SQLDataType.INTEGER);
    private static final Field<Instant> TS = field(name("post", "ts"), SQLDataType.INSTANT);
    private static final Field<String> BODY = field(name("post", "body"), SQLDataType.VARCHAR);
    private static final Table<?> AUTHOR = table(name("author"));
    private static final Field<Long> AUTHOR_ID = field(name("author", "id"), SQLDataType.BIGINT);
    private static final Field<String> NAME = field(name("author", "name"), SQLDataType.VARCHAR);
    private static final String BEST_OF_BOARDS =
            "SELECT id FROM post QUALIFY row_number() OVER (PARTITION BY board ORDER BY score DESC) <= %d ORDER BY board, score DESC";

    private final DSLContext sql;

    JooqPagingTest(SQLDialect dialect) {
        TopNDataSource source = new TopNDataSource();
        source.setUrl(Forum.url());
        this.sql = DSL.using(source, dialect, Sql.multisetsIn(dialect));
    }

    private DSLContext in(SQLDialect dialect) {
        return DSL.using(sql.configuration().derive(dialect));
    }

    private static void assertCheap(String plainQuery, ResultQuery<?> query) {
        assertCheapPage(plainQuery, () -> query.fetch(0));
    }

    @Test
    void limitAndOffset() {
        assertCheap(
                "SELECT id FROM post ORDER BY score DESC, id LIMIT 10 OFFSET 20",
                sql.select(ID, BODY)
                        .from(POST)
                        .orderBy(SCORE.desc(), ID)
                        .limit(10)
                        .offset(20));
        assertCheap(
                "SELECT id FROM post ORDER BY ts DESC, id DESC LIMIT 10",
                sql.select(ID, TS)
                        .from(POST)
                        .orderBy(inline(2).desc(), inline(1).desc())
                        .limit(10));
    }

    @Test
    void bareOffsetUnderMaxRows() {
        assertCheap(
                "SELECT id FROM post ORDER BY score DESC, id LIMIT 10 OFFSET 5",
                sql.select(ID).from(POST).orderBy(SCORE.desc(), ID).offset(5).maxRows(10));
    }

    /** The DEFAULT dialect would drop the ORDER BY. */
    @Test
    void withTies() {
        assertCheap(
                "SELECT ts FROM (SELECT extract(epoch FROM ts)::BIGINT FROM post ORDER BY ts DESC LIMIT 5) AS t(ts)",
                in(SQLDialect.POSTGRES)
                        .select(field("extract(epoch from ts)", Long.class))
                        .from(POST)
                        .orderBy(TS.desc())
                        .limit(2)
                        .withTies());
    }

    @Test
    void seek() {
        assertCheap(
                "SELECT id FROM post WHERE id < 200002 ORDER BY id DESC LIMIT 20",
                sql.select(ID, BODY)
                        .from(POST)
                        .orderBy(TS.desc(), ID.desc())
                        .seek(Forum.timeOf(200_002), 200_002L)
                        .limit(20));
        assertCheap(
                "SELECT id FROM post WHERE id < 200000 OR id = 200003 ORDER BY ts DESC, id LIMIT 20",
                sql.select(ID, BODY)
                        .from(POST)
                        .orderBy(TS.desc(), ID.asc())
                        .seek(Forum.timeOf(200_002), 200_002L)
                        .limit(20));
    }

    @Test
    void rowNumberOfEachGroup() {
        Field<Integer> place =
                rowNumber().over(partitionBy(BOARD).orderBy(SCORE.desc())).as("rn");
        Table<?> ranked = select(ID, BOARD, place).from(POST).asTable("x");
        assertCheap(
                BEST_OF_BOARDS.formatted(3),
                sql.select(ranked.field(ID)).from(ranked).where(place.le(3)).orderBy(ranked.field(BOARD), place));
    }

    /** jOOQ's free edition refuses it in the POSTGRES dialect. */
    @Test
    void qualify() {
        assertCheap(
                BEST_OF_BOARDS.formatted(2),
                in(SQLDialect.DEFAULT)
                        .select(ID, BOARD, SCORE)
                        .from(POST)
                        .qualify(rowNumber()
                                .over(partitionBy(BOARD).orderBy(SCORE.desc()))
                                .le(2))
                        .orderBy(BOARD, SCORE.desc()));
    }

    @Test
    void distinctOn() {
        assertCheap(
                BEST_OF_BOARDS.formatted(1),
                sql.select(ID).distinctOn(BOARD).from(POST).orderBy(BOARD, SCORE.desc()));
    }

    @Test
    void lateral() {
        String plain =
                "SELECT id FROM post WHERE author_id < 5 QUALIFY row_number() OVER (PARTITION BY author_id ORDER BY score DESC) <= 2 ORDER BY author_id, score DESC";
        Table<?> best = DSL.lateral(select(ID, SCORE)
                .from(POST)
                .where(BY.eq(AUTHOR_ID))
                .orderBy(SCORE.desc())
                .limit(2)
                .asTable("x"));
        assertCheap(
                plain,
                sql.select(best.field(ID))
                        .from(AUTHOR)
                        .join(best)
                        .on(DSL.trueCondition())
                        .where(AUTHOR_ID.lt(5L))
                        .orderBy(AUTHOR_ID, best.field(SCORE).desc()));
        assertCheap(
                plain,
                sql.select(best.field(ID))
                        .from(AUTHOR)
                        .leftJoin(best)
                        .on(DSL.trueCondition())
                        .where(AUTHOR_ID.lt(5L))
                        .orderBy(AUTHOR_ID, best.field(SCORE).desc()));
    }

    @Test
    void multisetOfEachRowOfAPage() {
        assertCheapPage(
                "SELECT p.id FROM (SELECT * FROM author ORDER BY name LIMIT 5) a JOIN post p ON p.author_id = a.id QUALIFY row_number() OVER (PARTITION BY a.id ORDER BY score DESC) <= 2 ORDER BY name, score DESC",
                () -> sql
                        .select(multiset(select(ID, SCORE)
                                .from(POST)
                                .where(BY.eq(AUTHOR_ID))
                                .orderBy(SCORE.desc())
                                .limit(2)))
                        .from(AUTHOR)
                        .orderBy(NAME)
                        .limit(5)
                        .fetch()
                        .stream()
                        .flatMap(row -> row.value1().getValues(ID).stream())
                        .toList());
    }

    @Test
    void limitOverAJoin() {
        String plain = "SELECT name FROM post p JOIN author a ON a.id = author_id ORDER BY score DESC, p.id LIMIT 10";
        assertCheap(
                plain,
                sql.select(NAME, BODY)
                        .from(POST)
                        .leftJoin(AUTHOR)
                        .on(AUTHOR_ID.eq(BY))
                        .orderBy(SCORE.desc(), ID)
                        .limit(10));
        assertCheap(
                plain,
                sql.select(NAME, BODY)
                        .from(POST)
                        .join(AUTHOR)
                        .on(AUTHOR_ID.eq(BY))
                        .orderBy(SCORE.desc(), ID)
                        .limit(10));
    }

    @Test
    void mergedFeeds() {
        assertCheap(
                "(SELECT id FROM post WHERE board = 1 ORDER BY id DESC LIMIT 5) UNION ALL (SELECT id FROM post WHERE board = 2 ORDER BY id DESC LIMIT 5) ORDER BY 1 DESC",
                sql.select(ID)
                        .from(POST)
                        .where(BOARD.eq(1))
                        .orderBy(TS.desc())
                        .limit(5)
                        .unionAll(select(ID)
                                .from(POST)
                                .where(BOARD.eq(2))
                                .orderBy(TS.desc())
                                .limit(5))
                        .orderBy(inline(1).desc()));
    }

    /** A sum needs every row that it covers, so these are the last quarter of an hour's. */
    @Test
    void totals() {
        assertCheap(
                "SELECT board FROM post WHERE id >= 396400 GROUP BY board ORDER BY sum(score) DESC LIMIT 3",
                sql.select(
                                BOARD,
                                DSL.count().filterWhere(LIKES.gt(50)),
                                rank().over(orderBy(sum(SCORE).desc())))
                        .from(POST)
                        .where(TS.ge(Forum.timeOf(396_400)))
                        .groupBy(BOARD)
                        .orderBy(sum(SCORE).desc())
                        .limit(3));
    }

    @Test
    void counts() {
        assertThat(Forum.cheap(() -> sql.fetchCount(POST))).isEqualTo(Forum.POSTS);
        assertThat(Forum.cheap(() -> sql.fetchCount(select(ID, BODY).from(POST))))
                .isEqualTo(Forum.POSTS);
        assertThat(Forum.cheap(() -> sql.fetchCount(select(ID, BODY).from(POST).where(BY.eq(7L)))))
                .isEqualTo(20);
        assertThat(Forum.cheap(() -> sql.fetchExists(POST, LIKES.gt(90)))).isTrue();
    }

    @Test
    void search() {
        assertCheap(
                "SELECT id FROM post WHERE id % 50 = 0 ORDER BY id DESC LIMIT 20",
                sql.select(ID, BODY)
                        .from(POST)
                        .where(BODY.containsIgnoreCase("0% full"))
                        .orderBy(TS.desc(), ID.desc())
                        .limit(20));
    }

    @Test
    void countingAColumnIsFreeOnlyWhereItCannotBeNull() {
        assertThat(Forum.cheap(
                        () -> sql.select(DSL.count(ID)).from(POST).fetchSingle().value1()))
                .isEqualTo(Forum.POSTS);
        assertThat(sql.select(DSL.count(AUTHOR_ID), DSL.count(ID), DSL.countDistinct(AUTHOR_ID))
                        .from(AUTHOR)
                        .leftJoin(POST)
                        .on(ID.eq(AUTHOR_ID))
                        .where(AUTHOR_ID.lt(3L))
                        .fetchSingle()
                        .intoList())
                .containsExactly(3, 2, 3);
    }
}
