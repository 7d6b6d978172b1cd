package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.support.Words;
import dev.belfry.rules.text.Variables;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a column tells failure from success.
 *
 * @param failed a condition, as a rule would write it
 * @param succeeded the same; null if no value that was seen means success
 * @param seen the values and their counts, in words
 */
record StatusColumn(String failed, @Nullable String succeeded, String seen) {
    private static final int MOST_VALUES = 30;
    private static final int MOST_SHOWN = 6;
    private static final Pattern BAD =
            Pattern.compile("(?is).*(fail|error|abort|crash|fatal|time.?out|timed.?out|killed|unsuccess).*|err|ko");
    private static final Pattern GOOD =
            Pattern.compile("(?i)succe(ss|ssful|eded)|ok|done|completed?|finished|pass(ed)?|loaded");
    private static final Pattern SUCCESS_FLAG = Pattern.compile("succe(ss|ssful|eded)|ok|passed");
    private static final Pattern FAILURE_FLAG = Pattern.compile("failed|failure|error");
    private static final Pattern EXIT = Pattern.compile("exit|exitcode|returncode|rc");

    /** Whether a column with these values tells how something ended. */
    static boolean fits(NamedColumn field, Set<String> values, boolean namedSo) {
        return switch (field.kind()) {
            case TEXT ->
                namedSo
                        && values.size() <= MOST_VALUES
                        && values.stream().anyMatch(BAD.asMatchPredicate().or(GOOD.asMatchPredicate()));
            case BOOLEAN -> field.says(SUCCESS_FLAG) || field.says(FAILURE_FLAG);
            case DECIMAL -> field.says(EXIT) || (namedSo && isHttp(values));
            default -> false;
        };
    }

    static StatusColumn read(RecentRows recent, NamedColumn field) {
        Map<String, Long> counts = new LinkedHashMap<>();
        recent.read(
                "SELECT %1$s, COUNT(*) %2$s AND %1$s IS NOT NULL GROUP BY %1$s ORDER BY 2 DESC, 1"
                        .formatted(field.sql(), recent.rows()),
                MOST_VALUES,
                row -> counts.put(String.valueOf(row.text(0)), (long) RecentRows.number(row, 1)));
        String seen = counts.entrySet().stream()
                .limit(MOST_SHOWN)
                .map(count -> count.getKey() + " in " + Words.count(count.getValue(), "row"))
                .collect(Collectors.joining(", ", field.name() + " was ", counts.size() > MOST_SHOWN ? ", ..." : "."));
        String name = field.inSql();
        return switch (field.kind()) {
            case BOOLEAN ->
                field.says(SUCCESS_FLAG)
                        ? new StatusColumn("not " + name, name, seen)
                        : new StatusColumn(name, "not " + name, seen);
            case DECIMAL ->
                field.says(EXIT)
                        ? new StatusColumn(name + " <> 0", name + " = 0", seen)
                        : new StatusColumn(name + " >= 500", null, seen);
            default -> ofWords(field, counts.keySet(), seen);
        };
    }

    /** If nothing has failed yet, the word for it is unknown, so any new word counts. */
    private static StatusColumn ofWords(NamedColumn field, Set<String> values, String seen) {
        List<String> usable = values.stream().filter(StatusColumn::isWritable).toList();
        List<String> bad = usable.stream().filter(BAD.asMatchPredicate()).toList();
        List<String> good = usable.stream().filter(GOOD.asMatchPredicate()).toList();
        return new StatusColumn(
                bad.isEmpty() ? "not (" + isOneOf(field, usable) + ")" : isOneOf(field, bad),
                good.isEmpty() ? null : isOneOf(field, good),
                bad.isEmpty() ? seen + " None looks like a failure, so this alerts on any other value." : seen);
    }

    /** A rule would take {@code ${name}} for a variable, even within quotes. */
    static boolean isWritable(String value) {
        return Variables.in(value).isEmpty();
    }

    static String isOneOf(NamedColumn field, Collection<String> values) {
        String literals = values.stream()
                .map(value -> field.isNumber() ? value : field.syntax().literal(value))
                .collect(Collectors.joining(", "));
        return field.inSql() + (values.size() == 1 ? " = " + literals : " in (" + literals + ")");
    }

    private static boolean isHttp(Set<String> values) {
        return values.contains("200") && values.stream().allMatch(value -> value.matches("[1-5]\\d\\d"));
    }
}
