package io.topn.engine.profile;

import jdk.jfr.FlightRecorder;

/** Guards the Flight Recorder events, whose classes are slow to load and need a module that a runtime may lack. */
public final class Flight {
    private static final boolean AVAILABLE =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private Flight() {}

    public static boolean isOn() {
        return AVAILABLE && FlightRecorder.isInitialized();
    }

    /** Runs a piece of upkeep, as an event if the recorder is on. */
    public static void upkeep(String action, String table, long rows, Runnable work) {
        if (isOn()) {
            UpkeepEvent.around(action, table, rows, work);
        } else {
            work.run();
        }
    }
}
