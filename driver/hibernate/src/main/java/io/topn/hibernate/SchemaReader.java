package io.topn.hibernate;

import org.hibernate.boot.model.naming.Identifier;
import org.hibernate.mapping.Table;
import org.hibernate.tool.schema.extract.internal.InformationExtractorJdbcDatabaseMetaDataImpl;
import org.hibernate.tool.schema.extract.spi.ExtractionContext;
import org.hibernate.tool.schema.extract.spi.NameSpaceTablesInformation;
import org.hibernate.tool.schema.extract.spi.TableInformation;
import org.jspecify.annotations.Nullable;

/** Reads JDBC's metadata, and finds a table whatever the case in which it was created. */
final class SchemaReader extends InformationExtractorJdbcDatabaseMetaDataImpl {
    private final ExtractionContext context;

    SchemaReader(ExtractionContext context) {
        super(context);
        this.context = context;
    }

    @Override
    public NameSpaceTablesInformation getTables(@Nullable Identifier catalog, @Nullable Identifier schema) {
        NameSpaceTablesInformation exact = super.getTables(catalog, schema);
        return new NameSpaceTablesInformation(context.getJdbcEnvironment().getIdentifierHelper()) {
            @Override
            public @Nullable TableInformation getTableInformation(Table table) {
                return getTableInformation(table.getName());
            }

            @Override
            public @Nullable TableInformation getTableInformation(String name) {
                TableInformation found = exact.getTableInformation(name);
                return found != null ? found : getTable(catalog, schema, new Identifier(name, false));
            }
        };
    }
}
