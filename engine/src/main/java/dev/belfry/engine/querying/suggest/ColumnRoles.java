package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.querying.source.Column;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the columns are for, guessed from their names and the newest rows.
 *
 * @param keys the one that names the job comes first
 * @param filled those that nearly every row has a value in
 */
record ColumnRoles(
        List<NamedColumn> keys, @Nullable NamedColumn status, List<NamedColumn> numbers, List<NamedColumn> filled) {
    private static final int SAMPLE_ROWS = 5_000;
    private static final int SAMPLE_COLUMNS = 100;
    private static final int MOST_VALUES = 200;
    private static final int MOST_OF_A_KIND = 2;
    private static final Pattern JOB = Pattern.compile("job|task|pipeline|dag|workflow|model|feed|dataset|table|pipe");
    private static final Pattern PLACE = Pattern.compile(
            "tenant|vendor|source|service|app|warehouse|region|host|env|environment|client|account|customer|org");
    private static final List<Pattern> STATUSES = Stream.of("status", "state|outcome|result", "level|severity")
            .map(Pattern::compile)
            .toList();
    private static final Pattern DURATION = Pattern.compile("duration|elapsed|latency|runtime|seconds|secs|ms|millis");
    private static final Pattern NO_QUANTITY = Pattern.compile(
            "id|key|code|no|number|seq|version|year|month|day|hour|epoch|timestamp|ts|at|zip|port|pid|offset|status");

    /** What the sample showed of one column. */
    private static final class Seen {
        final Set<String> values = new HashSet<>();
        int rows;
        int nulls;

        void add(@Nullable String value) {
            rows++;
            if (value == null) {
                nulls++;
            } else if (values.size() <= MOST_VALUES) {
                values.add(value);
            }
        }

        boolean isFilled() {
            return nulls <= rows / 10;
        }

        boolean repeats() {
            return isFilled() && values.size() <= Math.min(MOST_VALUES, rows / 3);
        }
    }

    static ColumnRoles guess(RecentRows recent, List<String> chosenKeys) {
        Map<NamedColumn, Seen> seen = sample(recent);
        NamedColumn status = matching(seen, (field, values) -> StatusColumn.fits(field, values.values, isStatus(field)))
                .min(Comparator.comparing(field -> rank(field, STATUSES)))
                .orElse(null);
        seen.remove(status);
        List<NamedColumn> keys = chosenKeys.isEmpty()
                ? keys(seen)
                : chosenKeys.stream()
                        .map(key -> NamedColumn.named(key, recent.fields()))
                        .distinct()
                        .toList();
        keys.forEach(seen::remove);
        List<NamedColumn> numbers = matching(seen, (field, values) -> field.isNumber() && !field.says(NO_QUANTITY))
                .sorted(Comparator.comparing(field -> !field.says(DURATION)))
                .limit(MOST_OF_A_KIND)
                .toList();
        List<NamedColumn> filled = matching(
                        seen,
                        (field, values) -> values.isFilled() && !field.words().equals(List.of("id")))
                .sorted(Comparator.comparing(field -> Objects.requireNonNull(seen.get(field)).nulls == 0))
                .limit(MOST_OF_A_KIND)
                .toList();
        return new ColumnRoles(keys, status, numbers, filled);
    }

    /** The place of the first pattern that matches a word of the name; after them all if none does. */
    static int rank(NamedColumn field, List<Pattern> patterns) {
        return (int)
                patterns.stream().takeWhile(pattern -> !field.says(pattern)).count();
    }

    private static boolean isStatus(NamedColumn field) {
        return rank(field, STATUSES) < STATUSES.size();
    }

    /** One column that names a job and one that names where it ran, as far as there are such. */
    private static List<NamedColumn> keys(Map<NamedColumn, Seen> seen) {
        return Stream.of(JOB, PLACE)
                .flatMap(
                        role -> matching(seen, (field, values) -> isName(field) && field.says(role) && values.repeats())
                                .limit(1))
                .distinct()
                .toList();
    }

    private static boolean isName(NamedColumn field) {
        return !isStatus(field)
                && (field.kind() == Column.Kind.TEXT
                        || (field.kind() == Column.Kind.DECIMAL && field.words().contains("id")));
    }

    private static Stream<NamedColumn> matching(Map<NamedColumn, Seen> seen, BiPredicate<NamedColumn, Seen> test) {
        return seen.entrySet().stream()
                .filter(column -> test.test(column.getKey(), column.getValue()))
                .map(Map.Entry::getKey);
    }

    private static Map<NamedColumn, Seen> sample(RecentRows recent) {
        Map<NamedColumn, Seen> seen = new LinkedHashMap<>();
        recent.fields().stream()
                .filter(field -> !field.kind().isTime() && field.kind() != Column.Kind.OTHER)
                .limit(SAMPLE_COLUMNS)
                .forEach(field -> seen.put(field, new Seen()));
        if (!seen.isEmpty()) {
            List<Seen> columns = List.copyOf(seen.values());
            String names = seen.keySet().stream().map(NamedColumn::sql).collect(Collectors.joining(", "));
            recent.read(
                    "SELECT " + names + " " + recent.rows() + " ORDER BY "
                            + recent.time().sql() + " DESC",
                    SAMPLE_ROWS,
                    row -> IntStream.range(0, columns.size())
                            .forEach(i -> columns.get(i).add(row.text(i))));
        }
        return seen;
    }
}
