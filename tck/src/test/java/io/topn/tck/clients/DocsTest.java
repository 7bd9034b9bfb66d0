package io.topn.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every Java block in the README and the docs compiles. One with a main method prints the text block that follows it. */
class DocsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern EXAMPLE =
            Pattern.compile("```java\\R(.*?)```(?:\\s*```text\\R(.*?)```)?", Pattern.DOTALL);
    private static final Pattern CLASS_NAME = Pattern.compile("public (?:class|interface) (\\w+)");

    record Example(String source, String output) {}

    static List<Named<Example>> examples() throws IOException {
        List<Named<Example>> examples = new ArrayList<>();
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(
                            Stream.of(ROOT.resolve("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")))
                    .toList()) {
                EXAMPLE.matcher(Files.readString(page))
                        .results()
                        .forEach(block ->
                                examples.add(Named.of(page.toString(), new Example(block.group(1), block.group(2)))));
            }
        }
        return examples;
    }

    @ParameterizedTest
    @MethodSource("examples")
    void compilesAndPrintsWhatThePageSays(Example example, @TempDir Path folder) throws Exception {
        Matcher name = CLASS_NAME.matcher(example.source());
        assertThat(name.find()).as("the example is a whole class").isTrue();
        Files.writeString(folder.resolve(name.group(1) + ".java"), example.source());
        try (URLClassLoader classes = Javac.compile(folder)) {
            if (example.source().contains("void main(")) {
                assertThat(outputOf(classes.loadClass(name.group(1)))).isEqualToNormalizingNewlines(example.output());
            }
        }
    }

    private static String outputOf(Class<?> program) throws ReflectiveOperationException {
        PrintStream console = System.out;
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
        Thread.currentThread().setContextClassLoader(program.getClassLoader());
        try {
            program.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        } finally {
            System.setOut(console);
            Thread.currentThread().setContextClassLoader(loader);
        }
        return output.toString(StandardCharsets.UTF_8);
    }
}
