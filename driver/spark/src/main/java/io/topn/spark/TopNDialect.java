package io.topn.spark;

import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.Map;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.jdbc.JdbcType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import scala.Option;

/**
 * Found by Spark through {@link java.util.ServiceLoader}. TopN orders text, NaN and NULL placement as Spark asks, so a
 * page that is pushed into each partition holds that partition's share of Spark's.
 */
public final class TopNDialect extends JdbcDialect {
    private static final long serialVersionUID = 1;

    private static final Map<DataType, JdbcType> JDBC_TYPES = Map.of(
            DataTypes.BooleanType, new JdbcType("BOOLEAN", Types.BOOLEAN),
            DataTypes.ByteType, new JdbcType("TINYINT", Types.TINYINT),
            DataTypes.ShortType, new JdbcType("SMALLINT", Types.SMALLINT),
            DataTypes.LongType, new JdbcType("BIGINT", Types.BIGINT),
            DataTypes.FloatType, new JdbcType("REAL", Types.REAL),
            DataTypes.StringType, new JdbcType("TEXT", Types.VARCHAR));

    /** For Spark. */
    public TopNDialect() {}

    @Override
    public boolean canHandle(String url) {
        return url.startsWith("jdbc:topn:");
    }

    @Override
    public boolean supportsLimit() {
        return true;
    }

    @Override
    public boolean supportsOffset() {
        return true;
    }

    @Override
    public boolean isSupportedFunction(String name) {
        return Pushdown.FUNCTIONS.contains(name);
    }

    @Override
    public Option<String> compileExpression(Expression expression) {
        return Pushdown.isPortable(expression)
                ? super.compileExpression(Pushdown.comparingText(expression))
                : Option.empty();
    }

    /** As Spark writes them, a float would be a decimal, NaN a column, and an instant a time in TopN's zone. */
    @Override
    public Object compileValue(Object value) {
        if (value instanceof Float || value instanceof Double) {
            return "CAST('" + value + "' AS " + (value instanceof Float ? "REAL" : "DOUBLE PRECISION") + ")";
        }
        Object instant = value instanceof Timestamp timestamp ? timestamp.toInstant() : value;
        return instant instanceof Instant ? "CAST('" + instant + "' AS TIMESTAMPTZ)" : super.compileValue(value);
    }

    /** Without this, Spark would take unbounded text for a VARCHAR of the greatest length, and widen the small types. */
    @Override
    public Option<DataType> getCatalystType(int sqlType, String typeName, int size, MetadataBuilder metadata) {
        return Option.apply(
                switch (sqlType) {
                    case Types.VARCHAR, Types.OTHER -> DataTypes.StringType;
                    case Types.TINYINT -> DataTypes.ByteType;
                    case Types.SMALLINT -> DataTypes.ShortType;
                    case Types.REAL -> DataTypes.FloatType;
                    case Types.TIMESTAMP_WITH_TIMEZONE -> DataTypes.TimestampType;
                    default -> null;
                });
    }

    @Override
    public Option<JdbcType> getJDBCType(DataType type) {
        return Option.apply(JDBC_TYPES.get(type));
    }
}
