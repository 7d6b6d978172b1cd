package dev.belfry.rules.yaml;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that was probably meant. */
public final class Spelling {
    private static final int MOST_LISTED = 25;
    private static final int MOST_COMPARED = 1_000;

    private Spelling() {}

    /** Such as: unknown key "abvoe"; try "above". */
    public static String unknown(String kind, String typed, Collection<String> known) {
        String fix = closest(typed, known)
                .map(name -> "; try \"" + name + "\"")
                .orElseGet(() -> known.isEmpty()
                        ? "; none is defined"
                        : known.size() > MOST_LISTED ? "" : "; choose from " + String.join(", ", known));
        return "unknown " + kind + " \"" + typed + "\"" + fix;
    }

    /** @throws IllegalArgumentException if there is no such name */
    public static <T> T lookUp(String kind, String typed, Map<String, T> known) {
        T found = known.get(typed);
        if (found == null) {
            throw new IllegalArgumentException(unknown(kind, typed, known.keySet()));
        }
        return found;
    }

    /** All the names, the most like the typed one first. */
    public static List<String> byLikeness(String typed, Collection<String> known) {
        String lower = typed.toLowerCase(Locale.ROOT);
        return known.stream()
                .map(name -> Map.entry(
                        name, LevenshteinDistance.getDefaultInstance().apply(lower, name.toLowerCase(Locale.ROOT))))
                .sorted(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The name that differs by a few letters, or else one that only adds a prefix such as {@code checks/}. */
    public static Optional<String> closest(String typed, Collection<String> known) {
        if (known.size() > MOST_COMPARED) {
            return Optional.empty();
        }
        String lower = typed.toLowerCase(Locale.ROOT);
        int least = (typed.length() <= 3 ? 1 : typed.length() <= 10 ? 2 : 3) + 1;
        LevenshteinDistance distance = new LevenshteinDistance(least - 1);
        String best = null;
        for (String name : known) {
            int edits = distance.apply(lower, name.toLowerCase(Locale.ROOT));
            if (edits >= 0 && edits < least) {
                least = edits;
                best = name;
            }
        }
        return Optional.ofNullable(best)
                .or(() -> known.stream()
                        .filter(name -> name.endsWith("/" + lower))
                        .findFirst());
    }
}
