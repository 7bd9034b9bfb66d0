package io.topn.tck.clients.forum;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;

/** A row of the large database. */
@Entity(name = "Author")
public class Author {
    @Id
    public Long id;

    public String name;

    @OneToMany(mappedBy = "author")
    public List<Post> posts = new ArrayList<>();
}
