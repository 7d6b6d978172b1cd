package dev.belfry.engine.querying.plan.sql;

import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.rules.sql.Syntax;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clauses that every dialect spells alike. */
public final class Sql {
    private Sql() {}

    /** The name of a statement's column, counted from 0. */
    public static String alias(int column) {
        return "belfry_" + column;
    }

    /** The expressions, each under its {@link #alias}. */
    public static String aliased(List<String> expressions) {
        return IntStream.range(0, expressions.size())
                .mapToObj(i -> expressions.get(i) + " AS " + alias(i))
                .collect(Collectors.joining(",\n  "));
    }

    /** Selects the groups and then the aggregates, from rows that start with FROM. */
    public static String grouped(Syntax syntax, List<String> groups, List<String> aggregates, String rows) {
        return "SELECT "
                + aliased(Stream.concat(groups.stream(), aggregates.stream()).toList()) + "\n" + rows
                + groupBy(places(syntax, groups));
    }

    /**
     * How GROUP BY refers to the first columns. Positions also work for a constant, but standard SQL needs the
     * expressions repeated.
     */
    public static List<String> places(Syntax syntax, List<String> selected) {
        return syntax == Syntax.ANSI
                ? selected
                : IntStream.rangeClosed(1, selected.size())
                        .mapToObj(String::valueOf)
                        .toList();
    }

    /** The start of a window function's OVER clause. */
    public static String partitionBy(List<String> keys) {
        return keys.isEmpty() ? "" : "PARTITION BY " + String.join(", ", keys) + " ";
    }

    /** A SELECT that gives types, and scans nothing. */
    public static String overNoRows(String selected, String from) {
        return "SELECT " + selected + " FROM " + from + " WHERE 1 = 0";
    }

    public static String groupBy(List<String> groups) {
        return groups.isEmpty() ? "" : "\nGROUP BY " + String.join(", ", groups);
    }

    public static String aliases(int count) {
        return IntStream.range(0, count).mapToObj(Sql::alias).collect(Collectors.joining(", "));
    }

    public static String where(Collection<String> conditions) {
        return conditions.isEmpty() ? "" : "\nWHERE " + String.join(" AND ", conditions);
    }

    public static String allOf(Collection<String> conditions) {
        return conditions.isEmpty() ? "1 = 1" : String.join(" AND ", conditions);
    }

    public static String anyOf(Collection<String> conditions) {
        return conditions.stream().collect(Collectors.joining(") OR (", "((", "))"));
    }

    /** 1 if the condition holds, else 0. */
    public static String flag(String condition) {
        return "CASE WHEN " + condition + " THEN 1 ELSE 0 END";
    }

    public static List<@Nullable String> texts(ResultRow row, int first, int count) {
        List<@Nullable String> texts = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            texts.add(row.text(first + i));
        }
        return texts;
    }

    public static List<@Nullable Object> values(ResultRow row, int first, int count) {
        List<@Nullable Object> values = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            values.add(row.value(first + i));
        }
        return values;
    }

    public static long integer(@Nullable Object value) {
        return ((Number) Objects.requireNonNull(value)).longValue();
    }
}
