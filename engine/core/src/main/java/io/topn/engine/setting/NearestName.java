package io.topn.engine.setting;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the name that a user most likely meant. */
final class NearestName {
    private NearestName() {}

    /** By the share of adjacent letter pairs in common, which forgives a missing word as well as a slip. */
    static String among(String written, Collection<String> names) {
        Set<String> wanted = pairs(written);
        return Collections.max(names, Comparator.comparingDouble(name -> {
            Set<String> own = pairs(name);
            return (double) own.stream().filter(wanted::contains).count() / (own.size() + wanted.size());
        }));
    }

    private static Set<String> pairs(String name) {
        String padded = "_" + name.toLowerCase(Locale.ROOT) + "_";
        return IntStream.range(1, padded.length())
                .mapToObj(i -> padded.substring(i - 1, i + 1))
                .collect(Collectors.toSet());
    }
}
