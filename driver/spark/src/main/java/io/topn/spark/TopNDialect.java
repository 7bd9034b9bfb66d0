package io.topn.spark;

import java.sql.Types;
import java.util.Set;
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

    /** Those that mean the same on both sides. Spark computes any other itself. */
    private static final Set<String> FUNCTIONS = Set.of("MIN", "MAX", "SUM", "COUNT", "AVG", "ABS", "COALESCE");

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
        return FUNCTIONS.contains(name);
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
        if (type.equals(DataTypes.BooleanType)) {
            return Option.apply(new JdbcType("BOOLEAN", Types.BOOLEAN));
        }
        return Option.apply(type.equals(DataTypes.ByteType) ? new JdbcType("TINYINT", Types.TINYINT) : null);
    }
}
