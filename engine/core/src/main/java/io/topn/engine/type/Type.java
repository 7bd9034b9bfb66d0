package io.topn.engine.type;

import io.topn.memory.vector.Kind;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type.
 *
 * @param precision digits of a DECIMAL, characters of a VARCHAR or fractional digits of a time; else {@link #UNBOUNDED}
 * @param element the type of an array's elements
 */
public record Type(Id id, int precision, int scale, @Nullable Type element) {
    public static final int UNBOUNDED = -1;

    /** The most digits of a DECIMAL that is held as one unscaled long. */
    public static final int SHORT_DECIMAL_DIGITS = 18;

    /** Of a string literal, a NULL or a parameter that takes its type from where it is used. Held as text. */
    public static final Type UNKNOWN = of(Id.UNKNOWN);

    public static final Type BOOLEAN = of(Id.BOOLEAN);
    public static final Type TINYINT = of(Id.TINYINT);
    public static final Type SMALLINT = of(Id.SMALLINT);
    public static final Type INTEGER = of(Id.INTEGER);
    public static final Type BIGINT = of(Id.BIGINT);
    public static final Type NUMERIC = of(Id.DECIMAL);
    public static final Type REAL = of(Id.REAL);
    public static final Type DOUBLE = of(Id.DOUBLE);
    public static final Type TEXT = of(Id.VARCHAR);
    public static final Type BYTEA = of(Id.BYTEA);
    public static final Type UUID = of(Id.UUID);
    public static final Type DATE = of(Id.DATE);
    public static final Type TIME = of(Id.TIME);
    public static final Type TIMESTAMP = of(Id.TIMESTAMP);
    public static final Type TIMESTAMPTZ = of(Id.TIMESTAMPTZ);
    public static final Type INTERVAL = of(Id.INTERVAL);
    public static final Type JSON = of(Id.JSON);

    public enum Id {
        UNKNOWN, BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, VARCHAR, BYTEA, UUID, DATE, TIME,
        TIMESTAMP, TIMESTAMPTZ, INTERVAL, JSON, ARRAY
    }

    public static Type of(Id id) {
        return new Type(id, UNBOUNDED, 0, null);
    }

    public static Type decimal(int precision, int scale) {
        return new Type(Id.DECIMAL, precision, scale, null);
    }

    public static Type varchar(int length) {
        return new Type(Id.VARCHAR, length, 0, null);
    }

    public static Type arrayOf(Type element) {
        return new Type(Id.ARRAY, UNBOUNDED, 0, element);
    }

    public Kind kind() {
        return switch (id) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> Kind.LONG;
            case REAL, DOUBLE -> Kind.DOUBLE;
            case DECIMAL -> precision != UNBOUNDED && precision <= SHORT_DECIMAL_DIGITS ? Kind.LONG : Kind.BYTES;
            case UNKNOWN, VARCHAR, BYTEA, UUID, INTERVAL, JSON, ARRAY -> Kind.BYTES;
        };
    }
}
