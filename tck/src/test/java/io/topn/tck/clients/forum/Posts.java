package io.topn.tck.clients.forum;

import jakarta.persistence.LockModeType;
import jakarta.persistence.QueryHint;
import java.util.List;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.data.jpa.repository.EntityGraph;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.QueryHints;

/** The queries of an ordinary application. */
public interface Posts extends JpaRepository<Post, Long> {
    Window<Post> findFirst20By(ScrollPosition position, Sort sort);

    Page<Post> findByAuthorId(long author, Pageable page);

    @EntityGraph(attributePaths = "author")
    List<Post> findTop10ByOrderByScoreDesc();

    Slice<Post> findByBodyContainingIgnoreCase(String text, Pageable page);

    boolean existsByLikesGreaterThan(int likes);

    @Query("select p from Post p where (?1 is null or p.kind = ?1) and (?2 is null or p.likes > ?2)")
    Slice<Post> search(Post.Kind kind, Integer likes, Pageable page);

    /** The timeout -2 means SKIP LOCKED. */
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    @QueryHints(@QueryHint(name = "jakarta.persistence.lock.timeout", value = "-2"))
    List<Post> findTop2ByOrderByScoreAsc();
}
