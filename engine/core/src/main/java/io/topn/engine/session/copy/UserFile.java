package io.topn.engine.session.copy;

import io.topn.engine.catalog.Name;
import io.topn.engine.error.SqlState;
import io.topn.engine.error.TopNException;
import io.topn.engine.storage.file.FileErrors;
import io.topn.memory.vector.Batch;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A file that a statement names, with the options written after it. */
final class UserFile {
    static final String CSV = "csv";
    static final String JSON = "json";

    private static final int BUFFER_BYTES = 1 << 16;
    private static final Pattern JSON_NAME = Pattern.compile("(nd)?jsonl?");
    private static final Pattern EXTENSION = Pattern.compile("\\.((?:nd)?jsonl?|parquet)(\\.gz)?$");

    private final String name;
    private final Path path;
    private final Map<String, String> options;
    private final FileUser user;
    private final String format;

    UserFile(String name, Map<String, String> options, FileUser user) {
        this.name = name;
        this.path = UserFiles.path(name, user.settings());
        this.options = options;
        this.user = user;
        Matcher extension = EXTENSION.matcher(Name.fold(name));
        String written = Name.fold(options.getOrDefault("format", extension.find() ? extension.group(1) : CSV));
        this.format = JSON_NAME.matcher(written).matches() ? JSON : written;
    }

    String name() {
        return name;
    }

    Path path() {
        return path;
    }

    FileUser user() {
        return user;
    }

    boolean is(String wanted) {
        return format.equals(wanted);
    }

    /** The options, which must be among these. */
    Map<String, String> options(List<String> allowed) {
        for (String option : options.keySet()) {
            if (!option.equals("format") && !allowed.contains(option)) {
                throw SqlState.SYNTAX_ERROR.error("the format " + format + " has no option \"" + option + "\""
                        + (allowed.isEmpty() ? " here" : "; it has " + String.join(", ", allowed)));
            }
        }
        return options;
    }

    ColumnarFormat columnarFormat() {
        for (ColumnarFormat known : ServiceLoader.load(ColumnarFormat.class, ColumnarFormat.class.getClassLoader())) {
            if (is(known.name())) {
                return known;
            }
        }
        throw SqlState.FEATURE_NOT_SUPPORTED.error(
                is("parquet")
                        ? "Parquet files need io.topn:topn-parquet on the class path"
                        : "the format \"" + format + "\" is not supported; there are csv, json and parquet");
    }

    ColumnarFormat.Opened openColumnar() throws IOException {
        ColumnarFormat columnar = columnarFormat();
        options(List.of());
        return columnar.open(path, user.cacheBytes());
    }

    /** A pipe can be read only once. */
    boolean canBeReread() {
        return Files.isRegularFile(path);
    }

    /** The text after any byte order mark. Bytes that are not of the charset fail the read. */
    BufferedReader read(Charset charset) throws IOException {
        long size = Files.size(path);
        InputStream file = new FilterInputStream(Files.newInputStream(path)) {
            private long done;

            @Override
            public int read(byte[] into, int from, int length) throws IOException {
                user.checkCancelled();
                int count = super.read(into, from, length);
                done += Math.max(0, count);
                user.reach(size == 0 ? Double.NaN : (double) done / size);
                return count;
            }
        };
        try {
            BufferedReader text = new BufferedReader(new InputStreamReader(
                    isGzip() ? new GZIPInputStream(file, BUFFER_BYTES) : new BufferedInputStream(file, BUFFER_BYTES),
                    charset.newDecoder()));
            text.mark(1);
            if (text.read() != '\uFEFF') {
                text.reset();
            }
            return text;
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    Writer write(OutputStream file, Charset charset) throws IOException {
        return new OutputStreamWriter(isGzip() ? new GZIPOutputStream(file, BUFFER_BYTES) : file, charset.newEncoder());
    }

    interface Reading<T> {
        T run() throws IOException;
    }

    /** Gives a failure to read this file its SQLSTATE. */
    <T> T reading(Reading<T> work) {
        try {
            return work.run();
        } catch (IOException e) {
            throw unreadable(e);
        } catch (UncheckedIOException e) {
            throw unreadable(Objects.requireNonNull(e.getCause()));
        }
    }

    @Nullable
    Batch next(RowFile rows) {
        return reading(() -> Optional.ofNullable(rows.next())).orElse(null);
    }

    TopNException malformed(long line, String finding) {
        return SqlState.BAD_COPY_FILE_FORMAT.error(place(line) + ": " + finding);
    }

    String place(long line) {
        return name + (is(CSV) || is(JSON) ? ", line " : ", row ") + line;
    }

    private TopNException unreadable(IOException cause) {
        // An interrupt shows as a closed file.
        user.checkCancelled();
        if (cause instanceof CharacterCodingException) {
            return new TopNException(
                    SqlState.CHARACTER_NOT_IN_REPERTOIRE,
                    name + " is not " + options.getOrDefault("encoding", "UTF-8")
                            + " text: name its encoding, as in ENCODING 'windows-1252' or ENCODING 'UTF-16', or give a gzip file a name that ends in .gz",
                    cause);
        }
        return cause instanceof NoSuchFileException
                ? new TopNException(SqlState.UNDEFINED_FILE, "cannot read " + name + ": no such file", cause)
                : FileErrors.failed("read " + name, cause);
    }

    private boolean isGzip() {
        return Name.fold(name).endsWith(".gz");
    }
}
