package io.topn.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.topn.jdbc.TopNAppender;
import io.topn.jdbc.TopNConnection;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("JavaUtilDate")
class ResultSetTest extends JdbcFixture {
    static Stream<Arguments> values() {
        return Stream.of(
                Arguments.of("boolean", true),
                Arguments.of("tinyint", Byte.MIN_VALUE),
                Arguments.of("smallint", Short.MAX_VALUE),
                Arguments.of("int", Integer.MIN_VALUE),
                Arguments.of("bigint", Long.MIN_VALUE),
                Arguments.of("real", 0.1f),
                Arguments.of("double", Double.NaN),
                Arguments.of("decimal(10,2)", new BigDecimal("-1.50")),
                Arguments.of("decimal(38,0)", BigInteger.TEN.pow(37)),
                Arguments.of("text", "it's 😀"),
                Arguments.of("bytea", new byte[] {0, -1}),
                Arguments.of("uuid", new UUID(-1, 2)),
                Arguments.of("date", LocalDate.of(1500, 1, 2)),
                Arguments.of("date", Date.valueOf("1500-01-02")),
                Arguments.of("time", LocalTime.of(1, 2, 3, 4000)),
                Arguments.of("time", Time.valueOf("23:59:58")),
                Arguments.of("timestamp", LocalDateTime.of(2024, 3, 31, 2, 30)),
                Arguments.of("timestamp", Timestamp.valueOf("1969-12-31 23:59:59.999999")),
                Arguments.of("timestamptz", Timestamp.from(Instant.parse("2024-10-27T00:30:00Z"))),
                Arguments.of("timestamptz", Instant.parse("2024-10-27T00:30:00.000001Z")),
                Arguments.of("timestamptz", OffsetDateTime.parse("2024-01-01T00:00Z")),
                Arguments.of("interval", Duration.ofMillis(-1500)),
                Arguments.of("interval", Period.of(1, 2, 3)),
                Arguments.of("json", "{\"a\": 1}"),
                Arguments.of("bigint[]", new long[] {1, 2}),
                Arguments.of("text[]", new String[] {"a", null}));
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueComesBackAsItWent(String type, Object value) throws Exception {
        statement.execute("CREATE TABLE t (v " + type + ")");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?), (?)");
        insert.setObject(1, value);
        insert.setNull(2, java.sql.Types.OTHER);
        insert.executeUpdate();
        ResultSet rows = row("SELECT v FROM t ORDER BY v");
        assertThat((Object) rows.getObject("V", value.getClass())).isEqualTo(value);
        assertThat(rows.getObject(1))
                .isInstanceOf(Class.forName(rows.getMetaData().getColumnClassName(1)));
        String text = rows.getString(1);
        assertThat(rows.next()).isTrue();
        assertThat(rows.getObject(1)).isNull();
        assertThat(rows.wasNull()).isTrue();

        PreparedStatement find = connection.prepareStatement("SELECT count(*) FROM t WHERE v = ? AND v = ?");
        find.setObject(1, value);
        find.setString(2, text);
        assertThat(lines(find.executeQuery())).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/Sao_Paulo", "Asia/Kolkata", "Australia/Lord_Howe"})
    void noZoneShiftsAValue(String zone) throws SQLException {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try {
            for (String text : List.of(
                    "1200-05-06 07:08:09.5",
                    "1890-01-01 00:00:00",
                    "2017-10-15 00:30:00",
                    "2018-02-17 23:30:00",
                    "2024-04-07 01:45:00.000001")) {
                ResultSet rows = row("SELECT timestamp '" + text + "'");
                assertThat(rows.getObject(1)).isEqualTo(Timestamp.valueOf(text));
                assertThat(rows.getDate(1)).isEqualTo(Date.valueOf(text.substring(0, 10)));
            }
            statement.execute("CREATE TABLE t (local timestamp, instant timestamptz)");
            Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
            Timestamp noon = Timestamp.from(Instant.parse("2024-01-01T12:00:00Z"));
            PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
            insert.setTimestamp(1, noon, tokyo);
            insert.setTimestamp(2, noon, tokyo);
            insert.executeUpdate();
            assertThat(query("SELECT * FROM t")).containsExactly("2024-01-01 21:00:00 2024-01-01 13:00:00+01");
            ResultSet rows = row("SELECT * FROM t");
            assertThat(List.of(rows.getTimestamp(1, tokyo), rows.getTimestamp(2, tokyo), rows.getTimestamp(2)))
                    .containsOnly(noon);
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    @SuppressWarnings("JavaUtilDate")
    void everyLegacyTimeIsAnInstantWhereOneIsNeeded() throws SQLException {
        // No JVM is likely to run in either zone.
        statement.execute("SET TIME ZONE 'Pacific/Chatham'; CREATE TABLE t (at timestamptz)");
        Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone("Asia/Kathmandu"));
        calendar.setTimeInMillis(0);
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
        try (TopNAppender appender = connection.unwrap(TopNConnection.class).createAppender("t")) {
            for (Object epoch : List.of(new Timestamp(0), new java.util.Date(0), calendar)) {
                insert.setObject(1, epoch);
                insert.executeUpdate();
                appender.appendRow(epoch);
            }
        }
        assertThat(query("SELECT count(*) FROM t WHERE at = to_timestamp(0)")).containsExactly("6");
        PreparedStatement find = connection.prepareStatement("SELECT count(*) FROM t WHERE at = ANY (?)");
        Timestamp[] epochs = {new Timestamp(0)};
        for (Object array : List.of(epochs, List.of(calendar), connection.createArrayOf("timestamptz", epochs))) {
            find.setObject(1, array);
            assertThat(lines(find.executeQuery())).containsExactly("6");
        }
    }

    @Test
    void aFloatThatOverflowsIsAnError() {
        assertFails("22003", () -> row("SELECT 1e300::float8").getFloat(1));
    }

    @Test
    void gettersConvertOrSayWhyNot() throws SQLException {
        ResultSet rows = row("SELECT 300, 2.75, '12', true, NULL::int, date '2024-01-02', 'x'");
        assertThat(rows.getDouble(1)).isEqualTo(300);
        assertThat(rows.getInt(2)).isEqualTo(2);
        assertThat(rows.getLong(3)).isEqualTo(12);
        assertThat(rows.getBigDecimal(4)).isEqualTo(BigDecimal.ONE);
        assertThat(rows.getBoolean(1)).isTrue();
        assertThat(rows.getInt(5)).isZero();
        assertThat(rows.wasNull()).isTrue();
        assertThat(rows.getObject(6, LocalDateTime.class)).isEqualTo("2024-01-02T00:00");
        assertFails("22003", () -> rows.getByte(1));
        assertFails("22000", () -> rows.getInt(6));
        assertFails("22P02", () -> rows.getInt(7));
        assertFails("22000", () -> rows.getObject(1, Thread.class));
        assertFails("22023", () -> rows.getInt(8));
        assertFails("42703", () -> rows.getInt("nothing"));
        assertFails("0A001", () -> rows.updateInt(1, 1));
        assertThat(rows.next()).isFalse();
        assertFails("24000", () -> rows.getInt(1));
    }

    @Test
    void arraysLargeObjectsAndStreamsAreValues() throws Exception {
        Blob blob = connection.createBlob();
        blob.setBinaryStream(1).write(new byte[] {1, 2, 3});
        PreparedStatement query = connection.prepareStatement("SELECT ?, 2 = ANY (?), ?, ?, ?");
        query.setArray(1, connection.createArrayOf("bigint", new Object[] {1, "2", null}));
        query.setObject(2, List.of(1L, 2L));
        query.setBlob(3, blob);
        query.setCharacterStream(4, new StringReader("añb and more"), 3);
        query.setObject(5, "7", java.sql.Types.INTEGER);
        ResultSet rows = query.executeQuery();
        assertThat(rows.next()).isTrue();
        assertThat(rows.getArray(1).getArray()).isEqualTo(new Long[] {1L, 2L, null});
        assertThat(lines(rows.getArray(1).getResultSet(2, 1))).containsExactly("2 2");
        assertThat(rows.getBoolean(2)).isTrue();
        assertThat(rows.getBlob(3).getBytes(2, 9)).containsExactly(2, 3);
        assertThat(rows.getClob(4).getSubString(2, 9)).isEqualTo("ñb");
        assertThat(rows.getObject(5)).isEqualTo(7);
    }

    @Test
    void aForwardResultKnowsItsPlaceAcrossBatches() throws SQLException {
        ResultSet rows = statement.executeQuery("SELECT * FROM generate_series(1, 5000)");
        assertThat(rows.isBeforeFirst()).isTrue();
        for (int row = 1; rows.next(); row++) {
            assertThat(rows.isLast()).isEqualTo(row == 5000);
            assertThat(rows.getRow()).isEqualTo(row).isEqualTo(rows.getInt(1));
        }
        assertThat(rows.isAfterLast()).isTrue();
        assertFails("24000", rows::previous);
    }

    @Test
    void aScrollableResultMovesAnywhere() throws SQLException {
        ResultSet rows = connection
                .createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
                .executeQuery("SELECT * FROM generate_series(1, 5000)");
        assertThat(rows.absolute(-2) && rows.relative(-3000) && rows.previous()).isTrue();
        assertThat(rows.getInt(1)).isEqualTo(1998);
        assertThat(rows.absolute(5001)).isFalse();
        assertThat(rows.previous() && rows.isLast()).isTrue();
        rows.beforeFirst();
        assertThat(lines(rows)).hasSize(5000);
    }
}
