package io.topn.tck.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a class of the benchmark in a new JVM, which prints where this one does. */
final class Jvm {
    private Jvm() {}

    /** Returns the milliseconds from its launch to its exit. */
    static double run(List<String> flags, Class<?> main, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        long start = System.nanoTime();
        if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
            throw new IOException(main.getSimpleName() + " failed");
        }
        return (System.nanoTime() - start) / 1e6;
    }
}
