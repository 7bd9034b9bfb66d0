package io.topn.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.topn.tck.s3.LoopbackS3;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The cases give the same answers when nearly every row is in object storage, behind the smallest cache. */
class RemoteCasesTest {
    @TempDir
    static Path folder;

    private static LoopbackS3 s3;

    @BeforeAll
    static void start() throws Exception {
        s3 = new LoopbackS3(folder.resolve("objects"));
    }

    @AfterAll
    static void stop() throws IOException {
        s3.close();
    }

    @ParameterizedTest
    @MethodSource("io.topn.tck.sql.SqlCasesTest#files")
    void answersAreRight(Path file) throws IOException, SQLException {
        String name = file.getFileName().toString();
        try (Connection connection = DriverManager.getConnection(s3.writerUrl(folder.resolve(name), name)
                + ";timezone=UTC;file_cache_size=1MB;buffer_rows=2;granule_rows=1024")) {
            assertThat(new CaseFile(file).run(connection)).isEmpty();
        }
    }
}
