package io.topn.tck.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times in milliseconds, by engine or variant, in the order in which those first appear. */
final class Samples {
    private final Map<String, List<Double>> times = new LinkedHashMap<>();

    void add(String label, double millis) {
        times.computeIfAbsent(label, first -> new ArrayList<>()).add(millis);
    }

    Map<String, Double> medians() {
        Map<String, Double> medians = new LinkedHashMap<>();
        times.forEach((label, all) ->
                medians.put(label, all.stream().sorted().toList().get(all.size() / 2)));
        return medians;
    }
}
