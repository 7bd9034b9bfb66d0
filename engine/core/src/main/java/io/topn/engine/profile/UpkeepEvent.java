package io.topn.engine.profile;

import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** A flush or a merge, for the Flight Recorder. */
@Name("io.topn.Upkeep")
@Label("Upkeep")
@Category("TopN")
@StackTrace(false)
final class UpkeepEvent extends Event {
    @Label("Action")
    @Nullable
    String action;

    @Label("Table")
    @Nullable
    String table;

    @Label("Rows")
    long rows;

    static void around(String action, String table, long rows, Runnable work) {
        UpkeepEvent event = new UpkeepEvent();
        event.action = action;
        event.table = table;
        event.rows = rows;
        event.begin();
        work.run();
        event.commit();
    }
}
