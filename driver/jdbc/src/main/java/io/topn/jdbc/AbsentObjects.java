package io.topn.jdbc;

import java.sql.ResultSet;

/** Empty lists of the kinds of object that the database does not have. */
abstract class AbsentObjects extends ProductFacts {
    @Override
    public ResultSet getCatalogs() {
        return new MetadataRows("TABLE_CAT").toResult();
    }

    @Override
    public ResultSet getProcedures(String catalog, String schema, String name) {
        return new MetadataRows(
                        "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS #PROCEDURE_TYPE SPECIFIC_NAME")
                .toResult();
    }

    @Override
    public ResultSet getProcedureColumns(String catalog, String schema, String name, String column) {
        return new MetadataRows(
                        "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME #COLUMN_TYPE #DATA_TYPE TYPE_NAME #PRECISION #LENGTH #SCALE #RADIX #NULLABLE REMARKS COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME")
                .toResult();
    }

    @Override
    public ResultSet getFunctionColumns(String catalog, String schema, String name, String column) {
        return new MetadataRows(
                        "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME #COLUMN_TYPE #DATA_TYPE TYPE_NAME #PRECISION #LENGTH #SCALE #RADIX #NULLABLE REMARKS #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME")
                .toResult();
    }

    @Override
    public ResultSet getColumnPrivileges(String catalog, String schema, String table, String column) {
        return new MetadataRows("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE")
                .toResult();
    }

    @Override
    public ResultSet getTablePrivileges(String catalog, String schema, String table) {
        return new MetadataRows("TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE").toResult();
    }

    @Override
    public ResultSet getVersionColumns(String catalog, String schema, String table) {
        return new MetadataRows(
                        "#SCOPE COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS #PSEUDO_COLUMN")
                .toResult();
    }

    @Override
    public ResultSet getUDTs(String catalog, String schema, String name, int[] types) {
        return new MetadataRows("TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME #DATA_TYPE REMARKS #BASE_TYPE").toResult();
    }

    @Override
    public ResultSet getSuperTypes(String catalog, String schema, String name) {
        return new MetadataRows("TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME")
                .toResult();
    }

    @Override
    public ResultSet getSuperTables(String catalog, String schema, String table) {
        return new MetadataRows("TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME").toResult();
    }

    @Override
    public ResultSet getAttributes(String catalog, String schema, String type, String attribute) {
        return new MetadataRows(
                        "TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME #DATA_TYPE ATTR_TYPE_NAME #ATTR_SIZE #DECIMAL_DIGITS #NUM_PREC_RADIX #NULLABLE REMARKS ATTR_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE")
                .toResult();
    }

    @Override
    public ResultSet getClientInfoProperties() {
        return new MetadataRows("NAME #MAX_LEN DEFAULT_VALUE DESCRIPTION").toResult();
    }

    @Override
    public ResultSet getPseudoColumns(String catalog, String schema, String table, String column) {
        return new MetadataRows(
                        "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #DATA_TYPE #COLUMN_SIZE #DECIMAL_DIGITS #NUM_PREC_RADIX COLUMN_USAGE REMARKS #CHAR_OCTET_LENGTH IS_NULLABLE")
                .toResult();
    }
}
