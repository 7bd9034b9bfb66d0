package io.topn.engine.session.copy;

import io.topn.engine.catalog.Name;
import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Files that a statement names. */
public final class UserFiles {
    private static final int BUFFER_BYTES = 1 << 16;

    private UserFiles() {}

    public static Path path(String text) {
        try {
            if (!text.isBlank()) {
                return Path.of(text);
            }
        } catch (InvalidPathException e) {
            throw new TopNException(
                    SqlState.INVALID_PARAMETER_VALUE, "\"" + text + "\" is not a path: " + e.getReason(), e);
        }
        throw SqlState.INVALID_PARAMETER_VALUE.error("the path is empty");
    }

    /** Bytes that are not of the charset fail the read. */
    static BufferedReader read(String name, Charset charset) throws IOException {
        InputStream file = Files.newInputStream(path(name));
        try {
            return new BufferedReader(new InputStreamReader(
                    isGzip(name)
                            ? new GZIPInputStream(file, BUFFER_BYTES)
                            : new BufferedInputStream(file, BUFFER_BYTES),
                    charset.newDecoder()));
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    static Writer write(OutputStream file, String name, Charset charset) throws IOException {
        return new OutputStreamWriter(
                isGzip(name) ? new GZIPOutputStream(file, BUFFER_BYTES) : file, charset.newEncoder());
    }

    private static boolean isGzip(String name) {
        return Name.fold(name).endsWith(".gz");
    }
}
