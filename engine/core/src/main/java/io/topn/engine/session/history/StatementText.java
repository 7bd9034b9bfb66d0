package io.topn.engine.session.history;

import io.topn.engine.catalog.Column;
import io.topn.sql.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of a statement as the history keeps it, shared by all its executions. Secrets are looked for only when it is shown. */
public final class StatementText {
    private static final int CHARACTERS = 4096;

    private final String start;
    private final int length;
    private final List<Column> impliedColumns;
    private volatile @Nullable String shown;

    /** The columns are those that the statement fills although its text does not name them. */
    public StatementText(String sql, List<Column> impliedColumns) {
        this.impliedColumns = impliedColumns;
        this.start = shortened(sql);
        this.length = sql.length();
    }

    static String shortened(String text) {
        return text.length() <= CHARACTERS ? text : text.substring(0, text.offsetByCodePoints(CHARACTERS, -1)) + "...";
    }

    /** Of the whole statement. */
    public int length() {
        return length;
    }

    boolean hasSecret() {
        return Secrets.occurIn(start)
                || impliedColumns.stream().map(Column::name).anyMatch(Secrets::occurIn);
    }

    String shown() {
        String text = shown;
        if (text == null) {
            text = hasSecret() ? Sql.withoutValues(start) : start;
            shown = text;
        }
        return text;
    }
}
