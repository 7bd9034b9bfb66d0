package io.topn.shell;

import io.topn.jdbc.StatementProgress;
import java.io.IOException;
import java.io.Writer;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;

/** A terminal's output, which shows a progress bar while a statement is slow to print anything. */
final class ProgressLine extends Writer {
    private static final long DELAY_MILLIS = 500;
    private static final long PERIOD_MILLIS = 100;
    private static final int CELLS = 24;
    private static final String ERASE = "\r\u001b[K";

    private final Writer out;
    private final Timer timer = new Timer("topn-progress", true);
    private @Nullable TimerTask task;
    private boolean drawn;

    ProgressLine(Writer out) {
        this.out = out;
    }

    static String bar(double share, long rows, double seconds) {
        int done = (int) (share * CELLS);
        return (Double.isNaN(share)
                        ? ""
                        : String.format(Locale.ROOT, "[%s%s] %3d%%  ", "#".repeat(done), ".".repeat(CELLS - done), (int)
                                (100 * share)))
                + (rows == 0 ? "" : String.format(Locale.ROOT, "%,d rows  ", rows))
                + String.format(Locale.ROOT, "%.1f s", seconds);
    }

    synchronized void follow(StatementProgress progress) {
        long start = System.nanoTime();
        task = new TimerTask() {
            @Override
            public void run() {
                draw(this, bar(progress.shareRead(), progress.rowsRead(), (System.nanoTime() - start) / 1e9));
            }
        };
        timer.schedule(task, DELAY_MILLIS, PERIOD_MILLIS);
    }

    private synchronized void draw(TimerTask drawer, String bar) {
        try {
            if (drawer.equals(task)) {
                drawn = true;
                out.append(ERASE).append(bar).flush();
            }
        } catch (IOException terminalGone) {
            drawer.cancel();
        }
    }

    private synchronized void erase() throws IOException {
        if (task != null) {
            task.cancel();
            task = null;
        }
        if (drawn) {
            drawn = false;
            out.write(ERASE);
        }
    }

    @Override
    public void write(char[] text, int from, int length) throws IOException {
        erase();
        out.write(text, from, length);
    }

    @Override
    public void flush() throws IOException {
        erase();
        out.flush();
    }

    @Override
    public void close() throws IOException {
        timer.cancel();
        out.close();
    }
}
