package io.topn.tck.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest extends TwoConnections {
    private static final String[] CLEAN = {"1 Zoë 2026-01-31 1234.50", "2 NULL NULL NULL"};

    @BeforeEach
    void createTable() throws SQLException {
        a.run(
                "CREATE TABLE t (id INT PRIMARY KEY, full_name TEXT, born DATE, amount DECIMAL(8, 2) CHECK (amount >= 0))");
    }

    private String copy(String text, String options) throws IOException {
        return "COPY t FROM '" + Files.writeString(folder.resolve("in.csv"), text) + "' (" + options + ")";
    }

    static Stream<Arguments> filesAsPeopleSaveThem() {
        return Stream.of(
                Arguments.of("1,Zoë,2026-01-31,1234.5\n2,,,", "FORMAT csv"),
                Arguments.of("\uFEFF1,Zoë,2026-01-31,1234.5\r\n\r\n,,,\r\n2,,,\r\n\r\n", "HEADER false"),
                Arguments.of("a;b;c;d\n1;Zoë;31.01.2026;1.234,5\n2;;;\n", "HEADER, DECIMAL_SEPARATOR ','"),
                Arguments.of("1\tZoë\t1/31/2026\t1,234.50\t\n2.0\t\t\t\t\n", "FORMAT csv"),
                Arguments.of(
                        "Report,,,\n\nBorn,ID,Amount,Full Name\n2026-01-31,1,1234.5,Zoë\n\"\",\"2\",\"\",\n",
                        "HEADER true"),
                Arguments.of("A title\nw,x,y,z\n1,Zoë,2026-01-31,1234.5\n2,,,\n", "HEADER true"),
                Arguments.of("sep=|\n1|'Zoë'|2026-01-31|1234.5\n2|NA|NA|NA\n", "QUOTE '''', NULL 'NA'"));
    }

    @ParameterizedTest
    @MethodSource("filesAsPeopleSaveThem")
    void anUntidyFileLoadsAsACleanOne(String text, String options) throws Exception {
        assertThat(a.update(copy(text, options))).isEqualTo(2);
        a.expect("SELECT * FROM t ORDER BY id", CLEAN);
    }

    static Stream<Arguments> badRows() {
        return Stream.of(
                Arguments.of("x,a,,1", "22P02", "line 4, column 1 (id)"),
                Arguments.of("9,a,2026-02-30,1", "22008", "line 4, column 3 (born)"),
                Arguments.of("9,a,01/02/2026,1", "22007", "DATE_ORDER"),
                Arguments.of("9,a,,\"1,234\"", "22P02", "DECIMAL_SEPARATOR"),
                Arguments.of("9,a", "22P04", "line 4: column 3 (born) is missing"),
                Arguments.of("9,a,,1,more", "22P04", "line 4: there are more than the 4 fields"),
                Arguments.of("9,\"open,,1", "22P04", "line 4"),
                Arguments.of(",a,,1", "23502", "line 4: null value in column \"id\""),
                Arguments.of("9,a,,-1", "23514", "line 4"),
                Arguments.of("1,a,,1", "23505", "line 4"));
    }

    @ParameterizedTest
    @MethodSource("badRows")
    void aBadRowIsNamedAndNothingIsLoaded(String row, String state, String message) throws Exception {
        assertThat(a.fails(state, copy("1,\"two\nlines\",,1\n2,b,,1\n" + row + "\n3,c,,1\n", "FORMAT csv")))
                .contains("in.csv", message);
        a.expect("SELECT count(*) FROM t", "0");
    }

    @Test
    void whatCouldMeanTwoThingsIsNeverGuessed() throws Exception {
        a.run("DROP TABLE t", "CREATE TABLE t (d DATE, n DOUBLE PRECISION)");
        assertThat(a.fails("22P04", copy("2026-01-01,1\n,\n", "FORMAT csv"))).contains("line 2", "EMPTY_ROWS");
        assertThat(a.fails("22007", copy("d,n\n2026-01-01,1\n", "HEADER false")))
                .contains("HEADER true");
        a.run(copy("01/02/2026;1.234\n;\n", "DATE_ORDER 'dmy', DECIMAL_SEPARATOR ',', EMPTY_ROWS 'keep'"))
                .expect("SELECT d, n::int FROM t ORDER BY d", "2026-02-01 1234", "NULL NULL");
    }

    @Test
    void aHeaderThatDoesNotFitSaysWhyAndDataIsNeverTakenForOne() throws Exception {
        assertThat(a.fails("22P04", copy("id,note,full_name,born,amount\n1,,a,,\n", "HEADER")))
                .contains("[note]");
        assertThat(a.fails("22P04", copy("id,full_name,amount\n1,a,2\n", "HEADER")))
                .contains("lacks [born]");
        a.run("DROP TABLE t", "CREATE TABLE t (word TEXT)", copy("entry\nfirst\nword\n", "HEADER"))
                .expect("SELECT * FROM t ORDER BY 1", "first", "word");
    }

    @Test
    void textThatIsNotUtf8NeedsItsEncodingNamed() throws Exception {
        Path file = Files.writeString(
                folder.resolve("old.csv"), "1,Zoë,2026-01-31,1234.5\n2,,,\n", StandardCharsets.ISO_8859_1);
        assertThat(a.fails("22021", "COPY t FROM '" + file + "'")).contains("ENCODING");
        a.run("COPY t FROM '" + file + "' (ENCODING 'latin1')").expect("SELECT * FROM t ORDER BY id", CLEAN);
        a.fails("58P01", "COPY t FROM '" + folder.resolve("absent.csv") + "'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv", "out.csv.gz"})
    void whatCopyWritesItReadsBack(String name) throws SQLException {
        a.run("INSERT INTO t (id, full_name) VALUES (1, ''), (2, NULL), (3, 'a,\"b\"' || chr(10) || ' '), (4, '#;|')");
        List<String> before = a.rows("SELECT * FROM t ORDER BY id");
        assertThat(a.update("COPY t TO '" + folder.resolve(name) + "' (HEADER)"))
                .isEqualTo(4);
        a.run("TRUNCATE t", "COPY t FROM '" + folder.resolve(name) + "' (HEADER)");
        assertThat(a.rows("SELECT * FROM t ORDER BY id")).isEqualTo(before);
    }

    @Test
    void aFileLargerThanTheMemoryLimitLoadsWholeOrNotAtAll() throws Exception {
        Path file = folder.resolve("big.csv.gz");
        a.run(
                "COPY (SELECT md5(i::text), i FROM generate_series(1, 200000) g(i)) TO '" + file + "'",
                "SET memory_limit = '4MB'",
                "CREATE TABLE big (id SERIAL, hash TEXT, i INT) ORDER BY (hash) WITH (segment_rows = 100000, granule_rows = 1024)");
        assertThat(a.update("COPY big (hash, i) FROM '" + file + "'")).isEqualTo(200000);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 1000));
        a.fails("58030", "COPY big (hash, i) FROM '" + file + "'");
        a.expect("SELECT count(*) FROM big WHERE id = i", "200000");
        a.expect("SELECT count(*) FROM big", "200000");
    }
}
