package io.topn.hibernate;

import java.sql.SQLException;
import java.sql.Types;
import org.hibernate.boot.model.FunctionContributions;
import org.hibernate.boot.model.TypeContributions;
import org.hibernate.dialect.DatabaseVersion;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.dialect.PostgreSQLDriverKind;
import org.hibernate.dialect.function.CommonFunctionFactory;
import org.hibernate.dialect.lock.spi.LockingSupport;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.spi.RuntimeModelCreationContext;
import org.hibernate.query.sqm.mutation.internal.inline.InlineMutationStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableMutationStrategy;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.tool.schema.extract.spi.ExtractionContext;
import org.hibernate.tool.schema.extract.spi.InformationExtractor;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.jdbc.BlobJdbcType;
import org.hibernate.type.descriptor.jdbc.ClobJdbcType;
import org.hibernate.type.descriptor.jdbc.spi.JdbcTypeRegistry;
import org.hibernate.type.descriptor.sql.internal.DdlTypeImpl;

/** PostgreSQL's dialect, without what it assumes of that server's catalog, large objects and driver. */
public class TopNDialect extends PostgreSQLDialect {
    /** The last PostgreSQL without MERGE, for which Hibernate writes ON CONFLICT. */
    private static final DatabaseVersion SYNTAX = DatabaseVersion.make(14);

    public TopNDialect() {
        super(SYNTAX, PostgreSQLDriverKind.OTHER);
    }

    @SuppressWarnings("this-escape") // Hibernate's own dialects register their keywords in the same way.
    public TopNDialect(DialectResolutionInfo info) {
        this();
        registerKeywords(info);
    }

    @Override
    protected String columnType(int sqlTypeCode) {
        return switch (sqlTypeCode) {
            case SqlTypes.BLOB -> "bytea";
            case SqlTypes.CLOB, SqlTypes.NCLOB -> "text";
            case SqlTypes.TIME_UTC, SqlTypes.TIME_WITH_TIMEZONE -> columnType(SqlTypes.TIME);
            default -> super.columnType(sqlTypeCode);
        };
    }

    @Override
    protected void registerColumnTypes(TypeContributions contributions, ServiceRegistry services) {
        super.registerColumnTypes(contributions, services);
        contributions
                .getTypeConfiguration()
                .getDdlTypeRegistry()
                .addDescriptor(new DdlTypeImpl(SqlTypes.INTERVAL_SECOND, "interval", this));
    }

    @Override
    public void contributeTypes(TypeContributions contributions, ServiceRegistry services) {
        super.contributeTypes(contributions, services);
        JdbcTypeRegistry types = contributions.getTypeConfiguration().getJdbcTypeRegistry();
        types.addDescriptor(Types.BLOB, BlobJdbcType.PRIMITIVE_ARRAY_BINDING);
        types.addDescriptor(Types.CLOB, ClobJdbcType.STRING_BINDING);
    }

    /** The driver describes CHAR and large objects as the types that hold them. */
    @Override
    public boolean equivalentTypes(int first, int second) {
        return super.equivalentTypes(stored(first), stored(second));
    }

    private static int stored(int sqlTypeCode) {
        return switch (sqlTypeCode) {
            case SqlTypes.BLOB -> SqlTypes.VARBINARY;
            case SqlTypes.CHAR, SqlTypes.NCHAR, SqlTypes.CLOB, SqlTypes.NCLOB -> SqlTypes.VARCHAR;
            default -> sqlTypeCode;
        };
    }

    /** A large object is measured and joined as any other value is. */
    @Override
    public void initializeFunctionRegistry(FunctionContributions contributions) {
        super.initializeFunctionRegistry(contributions);
        CommonFunctionFactory functions = new CommonFunctionFactory(contributions);
        functions.concat_pipeOperator();
        functions.length_characterLength();
        functions.octetLength();
        functions.bitLength_pattern("(octet_length(?1)*8)");
    }

    @Override
    public InformationExtractor getInformationExtractor(ExtractionContext context) {
        return new SchemaReader(context);
    }

    /** There are no temporary tables and no writes inside WITH, so a change to a hierarchy of tables lists the ids. */
    @Override
    public SqmMultiTableMutationStrategy getFallbackSqmMutationStrategy(
            EntityMappingType entity, RuntimeModelCreationContext context) {
        return new InlineMutationStrategy(this);
    }

    @Override
    public LockingSupport getLockingSupport() {
        return TopNLockingSupport.INSTANCE;
    }

    @Override
    public int rowIdSqlType() {
        return Types.BIGINT;
    }

    @Override
    public boolean causesRollback(SQLException failure) {
        return false;
    }

    @Override
    protected boolean supportsMinMaxOnUuid() {
        return true;
    }

    @Override
    public boolean supportsCommentOn() {
        return false;
    }

    @Override
    public boolean supportsUserDefinedTypes() {
        return false;
    }

    @Override
    public boolean supportsRecursiveCycleClause() {
        return false;
    }

    @Override
    public boolean supportsRecursiveCycleUsingClause() {
        return false;
    }

    @Override
    public boolean supportsRecursiveSearchClause() {
        return false;
    }
}
