package io.topn.fuzz;

import java.util.regex.Pattern;
import net.jqwik.api.statistics.Statistics;

/** Counts how often each optimization fired, and fails a property in which one hardly did. */
final class Coverage {
    private Coverage() {}

    /** Each marker is a regular expression to find in the profile. */
    static void count(String profile, int leastTimes, String... markers) {
        for (String marker : markers) {
            Statistics.label(marker)
                    .collect(Pattern.compile(marker).matcher(profile).find())
                    .coverage(checker -> checker.check(true).count(times -> times >= leastTimes));
        }
    }
}
