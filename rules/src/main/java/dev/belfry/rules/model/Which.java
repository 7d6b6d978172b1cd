package dev.belfry.rules.model;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a monitor looks at. Every name and expression is finished SQL for the monitor's source: plain names are
 * folded and quoted, and a trailing comment or semicolon is gone.
 *
 * @param zone of a {@code time} column that has none
 */
public record Which(
        From from,
        @Nullable String time,
        ZoneId zone,
        @Nullable String where,
        List<Named> by,
        @Nullable Expect expect,
        Duration forgetAfter,
        Duration lag,
        boolean appendOnly) {

    public sealed interface From {
        String sql();
    }

    public record Table(String sql) implements From {}

    /** One read-only statement, which may still hold {@code ${window_start}}, {@code ${window_end}} and {@code ${now}}. */
    public record Query(String sql) implements From {}

    /** Snowflake's SHOW. The monitor's other SQL is then DuckDB's, which judges the rows. */
    public record Show(String sql) implements From {}

    /** The catalog entries of many tables, for {@code watch}. No statement reads from it. */
    public record Tables(TableGlobs globs) implements From {
        public static final List<String> KEY_NAMES = List.of(TableId.KEY, "check");

        @Override
        public String sql() {
            return globs.included().stream().map(TableId::toString).collect(Collectors.joining(", "));
        }
    }

    public sealed interface Expect {}

    /** Keys over the names of {@code by}, with values as they were typed. */
    public record ExpectedKeys(List<Key> keys) implements Expect {}

    /** A statement that gives one column for each of {@code by}, by name or in order. */
    public record ExpectedQuery(String sql) implements Expect {}

    public Which with(From other) {
        return new Which(other, time, zone, where, by, expect, forgetAfter, lag, appendOnly);
    }

    public List<String> keyNames() {
        return from instanceof Tables
                ? Tables.KEY_NAMES
                : by.stream().map(Named::name).toList();
    }

    /** Whether keys come from the table, rather than from {@code expect} or from there being no {@code by}. */
    public boolean discoversKeys() {
        return !by.isEmpty() && expect == null;
    }
}
