package io.topn.tck.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A folder for databases that starts empty and is deleted afterwards. */
final class Scratch implements AutoCloseable {
    private final Path folder;

    Scratch(Path folder) throws IOException {
        this.folder = folder;
        close();
        Files.createDirectories(folder);
    }

    Path path(Engine engine) {
        return folder.resolve(engine.toString());
    }

    @Override
    public void close() throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
