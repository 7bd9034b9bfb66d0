package io.topn.spark;

import static org.apache.spark.sql.functions.desc;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real Spark, in local mode. */
class TopNDialectTest {
    @Test
    void thePageIsPushedIntoEveryPartition(@TempDir Path folder) throws Exception {
        String url = "jdbc:topn:" + folder.resolve("db");
        try (Connection topn = DriverManager.getConnection(url);
                Statement sql = topn.createStatement();
                SparkSession spark = spark(url, folder)) {
            sql.execute(
                    "CREATE TABLE scores (id BIGINT PRIMARY KEY, points BIGINT, name TEXT, level SMALLINT, unread TEXT)");
            sql.execute(
                    "INSERT INTO scores SELECT i, nullif(i * 7919 % 100003, 100002), 'it''s ' || i, i % 3, '' FROM generate_series(1, 100000) AS numbers (i)");

            Dataset<Row> best = spark.read()
                    .options(Map.of(
                            "partitionColumn", "id", "lowerBound", "1", "upperBound", "100000", "numPartitions", "4"))
                    .table("topn.public.scores")
                    .where("level <> 1 AND name LIKE 'it\\'s%'")
                    .select("id", "points", "name")
                    .orderBy(desc("points"))
                    .limit(5);

            List<Long> expected = LongStream.rangeClosed(1, 100_000)
                    .filter(i -> i % 3 != 1 && i * 7919 % 100_003 != 100_002)
                    .boxed()
                    .sorted(Comparator.comparing(i -> -(i * 7919 % 100_003)))
                    .limit(5)
                    .toList();
            assertThat(best.collectAsList().stream().map(row -> row.getLong(0))).containsExactlyElementsOf(expected);
            assertThat(best.queryExecution().executedPlan().toString())
                    .contains("PushedTopN: ORDER BY [points DESC NULLS LAST] LIMIT 5", "NOT (level = 1)")
                    .doesNotContain("unread");
            ResultSet pages = sql.executeQuery(
                    "SELECT count(*), max(read_rows) FROM system.query_log WHERE query LIKE 'SELECT \"id\"%ORDER BY%LIMIT 5%'");
            pages.next();
            assertThat(pages.getInt(1)).isEqualTo(4);
            assertThat(pages.getInt(2)).isLessThan(5000);
        }
    }

    private static SparkSession spark(String url, Path folder) {
        return SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.maxMetadataStringLength", 2000L)
                .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
                .config("spark.sql.catalog.topn", "org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog")
                .config("spark.sql.catalog.topn.url", url)
                .getOrCreate();
    }
}
