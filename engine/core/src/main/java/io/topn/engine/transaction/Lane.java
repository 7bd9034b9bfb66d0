package io.topn.engine.transaction;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** A chore with a thread of its own, which exists only while there is something to do. */
final class Lane {
    private static final int IDLE_SECONDS = 2;

    private final Runnable chore;
    private final ThreadPoolExecutor thread;
    private final AtomicBoolean requested = new AtomicBoolean();

    Lane(String name, Runnable chore) {
        this.chore = chore;
        this.thread = new ThreadPoolExecutor(
                0,
                1,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                task -> {
                    Thread daemon = new Thread(task, name);
                    daemon.setDaemon(true);
                    return daemon;
                },
                new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Sees to it that the chore starts once more after this call. */
    void request() {
        if (!requested.getAndSet(true)) {
            thread.execute(() -> {
                requested.set(false);
                chore.run();
            });
        }
    }

    /** Waits for the chore, which must have been told to stop. */
    void close() {
        thread.shutdown();
        boolean interrupted = false;
        while (!thread.isTerminated()) {
            try {
                thread.awaitTermination(1, TimeUnit.MINUTES);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
