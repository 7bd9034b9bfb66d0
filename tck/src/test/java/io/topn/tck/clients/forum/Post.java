package io.topn.tck.clients.forum;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.time.Instant;

/** A row of the large database. */
@Entity(name = "Post")
public class Post {
    public enum Kind {
        TEXT,
        LINK
    }

    @Id
    public Long id;

    @ManyToOne(fetch = FetchType.LAZY)
    public Author author;

    public int board;

    @Enumerated(EnumType.STRING)
    public Kind kind;

    public Instant ts;
    public int score;
    public int likes;
    public String body;
}
