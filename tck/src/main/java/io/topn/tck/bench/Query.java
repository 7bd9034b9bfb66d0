package io.topn.tck.bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;

/** A query of the suite, with the name of a generator for each parameter. */
record Query(String name, String group, List<String> parameters, String sql) {
    static List<Query> all() throws IOException {
        return read("queries.sql");
    }

    static Query named(String name) throws IOException {
        return all().stream().filter(query -> query.name.equals(name)).findAny().orElseThrow();
    }

    static List<Query> read(String resource) throws IOException {
        try (InputStream in = Objects.requireNonNull(Query.class.getResourceAsStream(resource))) {
            return Arrays.stream(new String(in.readAllBytes(), StandardCharsets.UTF_8).split("(?m)^--: ", -1))
                    .skip(1)
                    .map(Query::parse)
                    .toList();
        }
    }

    private static Query parse(String block) {
        List<String> header = List.of(block.lines().findFirst().orElseThrow().split(" ", -1));
        return new Query(
                header.get(0),
                header.get(1),
                header.subList(2, header.size()),
                block.substring(block.indexOf('\n')).strip());
    }

    List<Object> draw(SplittableRandom random, int rows) {
        return parameters.stream()
                .<Object>map(parameter -> switch (parameter) {
                    case "asset" -> Data.asset(random);
                    case "time" -> Data.START.plusSeconds(Data.MONTH / 10 + random.nextInt(Data.MONTH * 9 / 10));
                    case "event" -> Data.hex(random.nextLong());
                    case "tag" -> "tag" + random.nextInt(20);
                    case "region" -> random.nextInt(50);
                    case "trace" -> Data.hex(Data.mix(random.nextInt(rows / 4)));
                    default -> throw new IllegalArgumentException("no parameter generator named " + parameter);
                })
                .toList();
    }
}
