package io.topn.tck.clients;

import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;

/** A database for each test, which any number of connections can reach. */
abstract class FreshDatabase {
    final String url = "jdbc:topn:mem:" + UUID.randomUUID();

    @AfterEach
    void shutDown() {
        Sql.run(url, "SHUTDOWN");
    }

    List<String> column(String query) {
        return Sql.column(url, query);
    }
}
