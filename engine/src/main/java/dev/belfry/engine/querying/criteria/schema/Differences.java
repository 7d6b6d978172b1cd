package dev.belfry.engine.querying.criteria.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.support.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a table's columns differ from the expected ones. Columns are maps from name to type. */
public record Differences(List<Difference> all) {
    public static final Differences NONE = new Differences(List.of());

    private static final int MAX_NAMED = 5;
    private static final String ADVICE = "; acknowledge the alert to accept the new schema";
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A side that has no such column is null. */
    public record Difference(
            String column,
            @Nullable String expected,
            @Nullable String found) {
        String describe() {
            if (found == null) {
                return column + " (" + expected + ") is missing";
            }
            return expected == null
                    ? column + " (" + found + ") was added"
                    : column + " is " + found + ", not " + expected;
        }
    }

    public static Differences between(Map<String, String> expected, Map<String, String> found) {
        return new Differences(Stream.concat(expected.keySet().stream(), found.keySet().stream())
                .distinct()
                .map(name -> new Difference(name, expected.get(name), found.get(name)))
                .filter(difference -> !Objects.equals(difference.expected(), difference.found()))
                .toList());
    }

    /** An added column is expected from now on, so dropping it later is a difference. */
    public static Map<String, String> withAdded(Map<String, String> expected, Map<String, String> found) {
        Map<String, String> both = new TreeMap<>(found);
        both.putAll(expected);
        return both;
    }

    /** Columns as they are stored. Their order does not matter. */
    public static String pack(Map<String, String> columns) {
        return JSON.valueToTree(new TreeMap<>(columns)).toString();
    }

    public static Map<String, String> unpack(String stored) {
        try {
            return JSON.readerForMapOf(String.class).readValue(stored);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("the stored schema cannot be read", e);
        }
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    public String describe() {
        String more = all.size() > MAX_NAMED ? "; and " + (all.size() - MAX_NAMED) + " more" : "";
        return all.stream().limit(MAX_NAMED).map(Difference::describe).collect(Collectors.joining("; ")) + more;
    }

    /** For differences that an acknowledgement accepts. */
    public Evidence acceptable() {
        return evidence(describe() + ADVICE);
    }

    public Evidence evidence(String message) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (Difference each : all) {
            rows.add(Arrays.<@Nullable String>asList(
                    each.column(),
                    Objects.requireNonNullElse(each.expected(), "no column"),
                    Objects.requireNonNullElse(each.found(), "no column")));
        }
        List<Evidence.Table> tables = rows.isEmpty()
                ? List.of()
                : List.of(new Evidence.Table("Differences", List.of("column", "expected", "found"), rows));
        return new Evidence(
                message, Words.count(rows.size(), "difference"), "0", new Evidence.Band(null, 0.0), null, null, tables);
    }
}
