package io.topn.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flyway, given only the URL. */
class FlywayTest extends FreshDatabase {
    @TempDir
    Path scripts;

    private FluentConfiguration flyway() {
        return Flyway.configure().dataSource(url, null, null).locations("filesystem:" + scripts);
    }

    private void write(String name, String sql) throws IOException {
        Files.writeString(scripts.resolve(name + ".sql"), sql);
    }

    private List<String> tables() {
        return column(
                "SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE table_schema NOT IN ('system', 'information_schema') ORDER BY 1");
    }

    @Test
    void migratesOnceAndValidates() throws IOException {
        write("V1__create", """
                -- A note; with a semicolon.
                CREATE TABLE post (id BIGSERIAL PRIMARY KEY, `odd;name` TEXT); /* and; /* one; */ more; */
                INSERT INTO post (`odd;name`) VALUES ('a;b'), ($$it's; c$$), ($x$ $$; $x$), (e'\\';'), (E'\\';'), (CASE WHEN true THEN 'end' END);
                """);
        write("V2__add", "ALTER TABLE post ADD COLUMN likes INT DEFAULT 0 NOT NULL");
        write("R__view", "CREATE OR REPLACE VIEW liked AS SELECT id FROM post");
        assertThat(flyway().load().migrate().migrationsExecuted).isEqualTo(3);
        assertThat(flyway().load().migrate().migrationsExecuted).isZero();
        assertThat(column("SELECT `odd;name` FROM post ORDER BY id"))
                .containsExactly("a;b", "it's; c", " $$; ", "';", "';", "end");
        assertThat(flyway().load().info().current().getInstalledOn()).isCloseTo(Instant.now(), 600_000);

        write("R__view", "CREATE OR REPLACE VIEW liked AS SELECT id FROM post WHERE likes > 0");
        assertThat(flyway().load().migrate().migrationsExecuted).isOne();
        assertThat(column("SELECT id FROM liked")).isEmpty();

        write("V2__add", "ALTER TABLE post ADD COLUMN likes BIGINT");
        assertThat(flyway().load().validateWithResult().validationSuccessful).isFalse();
        flyway().load().repair();
        assertThat(flyway().load().validateWithResult().validationSuccessful).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailedMigrationLeavesNothing(boolean grouped) throws IOException {
        write("V1__good", "CREATE TABLE a (id INT PRIMARY KEY)");
        write(
                "V2__bad",
                "CREATE TABLE b (id INT); INSERT INTO a VALUES (1); ALTER TABLE a ADD COLUMN x INT; INSERT INTO a (id) VALUES (1)");
        assertThatThrownBy(flyway().group(grouped).load()::migrate)
                .isInstanceOf(FlywayException.class)
                .hasMessageContaining("23505");
        assertThat(tables()).hasSize(grouped ? 1 : 2).doesNotContain("public.b");
        assertThat(column("SELECT version FROM flyway_schema_history")).hasSize(grouped ? 0 : 1);

        write("V2__bad", "INSERT INTO a VALUES (1); ALTER TABLE a ADD COLUMN x INT");
        assertThat(flyway().group(grouped).load().migrate().targetSchemaVersion).isEqualTo("2");
    }

    @Test
    void baselinesMakesSchemasAndCleans() throws IOException {
        Sql.run(url, "CREATE TABLE old (id SERIAL)");
        write(
                "V2__new",
                "CREATE SEQUENCE s; CREATE TABLE a (id SERIAL PRIMARY KEY); CREATE TABLE b (a INT REFERENCES a); CREATE VIEW v AS SELECT * FROM b");
        assertThatThrownBy(flyway().load()::migrate).hasMessageContaining("non-empty schema");
        flyway().baselineOnMigrate(true).load().migrate();
        assertThat(column("SELECT type FROM flyway_schema_history ORDER BY installed_rank"))
                .containsExactly("BASELINE", "SQL");
        flyway().schemas("My \"App\"").load().migrate();
        assertThat(tables()).contains("My \"App\".v", "My \"App\".flyway_schema_history");

        flyway().schemas("My \"App\"").cleanDisabled(false).load().clean();
        flyway().cleanDisabled(false).load().clean();
        assertThat(tables()).isEmpty();
        assertThat(column("SELECT sequence_name FROM information_schema.sequences"))
                .isEmpty();
        assertThat(column("SELECT schema_name FROM information_schema.schemata WHERE schema_name LIKE 'lock%'"))
                .isEmpty();
    }

    @Test
    void applicationsThatStartTogetherApplyEachMigrationOnce() throws IOException {
        write("V1__create", "CREATE TABLE applied (version INT)");
        for (int version = 2; version <= 6; version++) {
            write("V" + version + "__count", "INSERT INTO applied VALUES (" + version + ")");
        }
        List<CompletableFuture<Integer>> starts = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> flyway().load().migrate().migrationsExecuted, work -> new Thread(work).start()))
                .limit(4)
                .toList();
        assertThat(starts.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(6);
        assertThat(column("SELECT version FROM applied ORDER BY 1")).containsExactly("2", "3", "4", "5", "6");
    }

    @Test
    void theLockIsHeldWhileAMigrationRuns() {
        class Rival implements JavaMigration {
            @Override
            public MigrationVersion getVersion() {
                return MigrationVersion.fromVersion("1");
            }

            @Override
            public String getDescription() {
                return "starts another Flyway";
            }

            @Override
            public Integer getChecksum() {
                return 0;
            }

            @Override
            public boolean canExecuteInTransaction() {
                return false;
            }

            @Override
            public void migrate(Context context) {
                assertThatThrownBy(flyway().lockRetryCount(0).load()::migrate)
                        .hasMessageContaining("Unable to lock")
                        .hasMessageContaining("55P03");
            }
        }
        assertThat(flyway().javaMigrations(new Rival()).load().migrate().migrationsExecuted)
                .isOne();
    }
}
