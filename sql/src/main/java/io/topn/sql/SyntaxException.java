package io.topn.sql;

/** Text that the parser refuses. The message names the place and the cause. */
public final class SyntaxException extends RuntimeException {
    /** Why the text was refused. */
    public enum Kind {
        MALFORMED("42601", "syntax error"),
        TOO_DEEP("54001", "statement too complex"),
        UNSUPPORTED("0A001", "unsupported syntax");

        private final String sqlState;
        private final String title;

        Kind(String sqlState, String title) {
            this.sqlState = sqlState;
            this.title = title;
        }

        public String sqlState() {
            return sqlState;
        }
    }

    private final Kind kind;
    private final int line;
    private final int column;

    private SyntaxException(Kind kind, int line, int column, String detail) {
        super(kind.title + " at line " + line + ", column " + column + ": " + detail);
        this.kind = kind;
        this.line = line;
        this.column = column;
    }

    static SyntaxException at(Kind kind, String sql, int offset, String detail) {
        int lineStart = sql.lastIndexOf('\n', offset - 1) + 1;
        int line = 1 + (int) sql.chars().limit(lineStart).filter(c -> c == '\n').count();
        return new SyntaxException(kind, line, 1 + sql.codePointCount(lineStart, offset), detail);
    }

    public Kind kind() {
        return kind;
    }

    /** Counted from 1. */
    public int line() {
        return line;
    }

    /** Counted from 1, in code points. */
    public int column() {
        return column;
    }
}
