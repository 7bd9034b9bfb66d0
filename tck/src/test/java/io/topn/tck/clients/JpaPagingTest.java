package io.topn.tck.clients;

import static io.topn.tck.clients.Forum.assertCheapPage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.data.domain.Sort.Order.asc;
import static org.springframework.data.domain.Sort.Order.desc;

import io.topn.tck.clients.forum.Author;
import io.topn.tck.clients.forum.Post;
import io.topn.tck.clients.forum.Posts;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.hibernate.SessionFactory;
import org.hibernate.query.KeyedPage;
import org.hibernate.query.Order;
import org.hibernate.query.Page;
import org.hibernate.query.SelectionQuery;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.transaction.support.TransactionTemplate;

/** Each Top-N shape that Spring Data JPA and Hibernate write reads few rows of a large table. */
class JpaPagingTest {
    private static final Sort NEWEST = Sort.by(desc("ts"), desc("id"));
    private static final String BEST = "SELECT id FROM post %s ORDER BY score DESC, id LIMIT %s";

    private static ConfigurableApplicationContext application;
    private static Posts posts;
    private static SessionFactory hibernate;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EntityScan(basePackageClasses = Post.class)
    @EnableJpaRepositories(basePackageClasses = Posts.class)
    static class Application {}

    @BeforeAll
    static void start() {
        application = Boot.start(
                Application.class,
                Forum.url(),
                "spring.flyway.enabled=false",
                "spring.jpa.hibernate.ddl-auto=validate");
        posts = application.getBean(Posts.class);
        hibernate = application.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
    }

    @AfterAll
    static void stop() {
        application.close();
    }

    private static List<Long> ids(Iterable<Post> page) {
        List<Long> ids = new ArrayList<>();
        page.forEach(post -> ids.add(post.id));
        return ids;
    }

    private static void assertCheapQuery(
            String plainQuery, String hql, UnaryOperator<SelectionQuery<Object[]>> options) {
        assertCheapPage(
                plainQuery,
                () -> hibernate.fromSession(session ->
                        options.apply(session.createSelectionQuery(hql, Object[].class)).list().stream()
                                .map(row -> row[0])
                                .toList()));
    }

    @Test
    void pagesWithTheirCounts() {
        PageRequest third = PageRequest.of(2, 5, Sort.by(desc("score"), asc("id")));
        assertCheapPage(BEST.formatted("", "5 OFFSET 10"), () -> ids(posts.findAll(third)));
        assertCheapPage(
                BEST.formatted("WHERE author_id = 7", "5 OFFSET 10"), () -> ids(posts.findByAuthorId(7, third)));
        assertThat(posts.findAll(third).getTotalElements()).isEqualTo(Forum.POSTS);
        assertThat(Forum.cheap(() -> posts.existsByLikesGreaterThan(90))).isTrue();
    }

    @Test
    void keysetScrolling() {
        Map<String, Object> middle = Map.of("ts", Forum.timeOf(200_002), "id", 200_002L);
        assertCheapPage(
                "SELECT id FROM post WHERE id < 200002 ORDER BY id DESC LIMIT 20",
                () -> ids(posts.findFirst20By(ScrollPosition.forward(middle), NEWEST)));
        assertCheapPage(
                "SELECT id FROM post WHERE id BETWEEN 200003 AND 200022 ORDER BY id DESC",
                () -> ids(posts.findFirst20By(ScrollPosition.backward(middle), NEWEST)));
        Sort mixed = Sort.by(desc("score"), asc("id"));
        Window<Post> first = posts.findFirst20By(ScrollPosition.keyset(), mixed);
        assertCheapPage(
                BEST.formatted("", "20 OFFSET 20"), () -> ids(posts.findFirst20By(first.positionAt(19), mixed)));
    }

    @Test
    void keyedPages() {
        hibernate.inSession(session -> {
            KeyedPage<Post> first =
                    Page.first(15).keyedBy(List.of(Order.desc(Post.class, "ts"), Order.desc(Post.class, "id")));
            KeyedPage<Post> second = session.createSelectionQuery("from Post", Post.class)
                    .getKeyedResultList(first)
                    .getNextPage();
            assertCheapPage(
                    "SELECT id FROM post ORDER BY id DESC LIMIT 15 OFFSET 15",
                    () -> ids(session.createSelectionQuery("from Post", Post.class)
                            .getKeyedResultList(second)
                            .getResultList()));
        });
    }

    @Test
    void optionalFilters() {
        PageRequest page = PageRequest.of(0, 10, Sort.by(desc("score"), asc("id")));
        assertCheapPage(BEST.formatted("", 10), () -> ids(posts.search(null, null, page)));
        assertCheapPage(BEST.formatted("WHERE kind = 'LINK'", 10), () -> ids(posts.search(Post.Kind.LINK, null, page)));
        assertCheapPage(
                BEST.formatted("WHERE kind = 'TEXT' AND likes > 20", 10),
                () -> ids(posts.search(Post.Kind.TEXT, 20, page)));
    }

    @Test
    void search() {
        assertCheapPage(
                "SELECT id FROM post WHERE id % 50 = 0 ORDER BY id DESC LIMIT 20",
                () -> ids(posts.findByBodyContainingIgnoreCase("0% full", PageRequest.of(0, 20, NEWEST))));
    }

    @Test
    void limitOverAToOneJoin() {
        assertCheapPage(
                "SELECT name FROM post p JOIN author a ON a.id = author_id ORDER BY score DESC LIMIT 10",
                () -> posts.findTop10ByOrderByScoreDesc().stream()
                        .map(post -> post.author.name)
                        .toList());
    }

    @Test
    void collectionFetch() {
        assertCheapPage(
                "SELECT name || ' 20' FROM author ORDER BY name LIMIT 5 OFFSET 5",
                () -> hibernate.fromSession(session -> session
                        .createSelectionQuery("from Author a left join fetch a.posts order by a.name", Author.class)
                        .setFirstResult(5)
                        .setMaxResults(5)
                        .list()
                        .stream()
                        .map(author -> author.name + " " + author.posts.size())
                        .toList()));
    }

    @Test
    void bestOfEachGroup() {
        assertCheapQuery(
                "SELECT id FROM post QUALIFY rank() OVER (PARTITION BY board ORDER BY score DESC, id DESC) = 1 ORDER BY id",
                "select x.id, x.place from (select p.id as id, row_number() over (partition by p.board order by p.score desc) as place from Post p) x where x.place = 1 order by x.id",
                query -> query);
        assertCheapQuery(
                "SELECT id FROM post WHERE author_id < 5 QUALIFY row_number() OVER (PARTITION BY author_id ORDER BY score DESC) <= 2 ORDER BY id",
                "select x.id, a.name from Author a left join lateral (select p.id as id from Post p where p.author = a order by p.score desc limit :n) x where a.id < 5 order by x.id",
                query -> query.setParameter("n", 2));
    }

    @Test
    void withTies() {
        assertCheapQuery(
                "SELECT 1 FROM post LIMIT 5",
                "select 1, p.id from Post p order by p.ts desc fetch first :n rows with ties",
                query -> query.setParameter("n", 2));
    }

    @Test
    void workersSkipLockedRows() {
        TransactionTemplate transaction = application.getBean(TransactionTemplate.class);
        Supplier<List<Long>> claim = () -> transaction.execute(status -> ids(posts.findTop2ByOrderByScoreAsc()));
        transaction.executeWithoutResult(status -> {
            assertCheapPage("SELECT id FROM post ORDER BY score LIMIT 2", claim);
            assertThat(CompletableFuture.supplyAsync(claim, work -> new Thread(work).start()).join().stream()
                            .map(String::valueOf))
                    .containsExactlyElementsOf(
                            Sql.column(Forum.url(), "SELECT id FROM post ORDER BY score LIMIT 2 OFFSET 2"));
        });
    }
}
