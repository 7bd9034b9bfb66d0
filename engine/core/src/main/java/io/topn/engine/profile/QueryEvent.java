package io.topn.engine.profile;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** A statement, for the Flight Recorder. Touch it only if {@link Flight#isOn}. */
@Name("io.topn.Query")
@Label("Query")
@Category("TopN")
@StackTrace(false)
@Threshold("1 ms")
public final class QueryEvent extends Event {
    @Label("Statement")
    @Nullable
    String sql;

    @Label("Rows Read")
    long readRows;

    @Label("Bytes Read")
    @DataAmount
    long readBytes;

    @Label("Rows Returned")
    long resultRows;

    @Label("SQLSTATE")
    @Nullable
    String sqlState;

    private QueryEvent() {}

    /** Null if no recording wants it. */
    public static @Nullable QueryEvent begun() {
        QueryEvent event = new QueryEvent();
        event.begin();
        return event.isEnabled() ? event : null;
    }

    /** Stops the clock, and tells whether the statement was slow enough for a recording. */
    public boolean endsWorthKeeping() {
        end();
        return shouldCommit();
    }

    public void finish(String sql, long readRows, long readBytes, long resultRows, @Nullable String sqlState) {
        this.sql = sql;
        this.readRows = readRows;
        this.readBytes = readBytes;
        this.resultRows = resultRows;
        this.sqlState = sqlState;
        commit();
    }
}
