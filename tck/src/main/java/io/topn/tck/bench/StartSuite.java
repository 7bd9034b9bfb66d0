package io.topn.tck.bench;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** The whole life of a new JVM that opens the loaded database and reads one top 10. */
record StartSuite(Bench.Options options, Report report) {
    private static final int ROUNDS = 7;

    void run() throws IOException, SQLException, InterruptedException {
        if (!options.includes("start", "new-jvm")) {
            return;
        }
        List<Engine> engines = options.enginesBut(Engine.SQLITE);
        Databases databases = new Databases(options);
        for (Engine engine : engines) {
            databases.open(engine).close();
        }
        String sql = Query.named("wide-latest").sql();
        Samples samples = new Samples();
        for (int round = 0; round < ROUNDS; round++) {
            for (Engine engine : engines) {
                String url = engine.url(databases.path(engine));
                samples.add(engine.toString(), Jvm.run(List.of(), FirstAnswer.class, url, sql));
            }
        }
        report.add("start", "new-jvm", samples.medians());
    }

    public static final class FirstAnswer {
        private FirstAnswer() {}

        public static void main(String[] urlAndQuery) throws SQLException {
            try (Connection connection = DriverManager.getConnection(urlAndQuery[0]);
                    PreparedStatement statement = connection.prepareStatement(urlAndQuery[1])) {
                Race.fetch(statement);
            }
        }
    }
}
