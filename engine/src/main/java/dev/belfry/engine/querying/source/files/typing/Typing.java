package dev.belfry.engine.querying.source.files.typing;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.typing.ColumnType.Kind;
import dev.belfry.engine.querying.source.files.typing.Notation.Family;
import dev.belfry.engine.querying.source.files.typing.TextColumn.Trial;
import dev.belfry.rules.config.SourceConfig;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the type of a column. Its values have to fit the notation chosen, and no rival notation may fit too.
 *
 * @param zone of syslog times without an offset
 * @param commaSeen whether another column has decimal commas, so that a point may group thousands
 */
record Typing(TextColumn column, SourceConfig.FileTable config, ZoneId zone, boolean commaSeen) {
    private static final List<Notation> TIMES = Notations.times(false);
    private static final Pattern NUMERIC = Pattern.compile("[-+]?[.\\d][\\d.,eE+-]*+");

    /** Whether so few values that do not fit may be left out, so that one bad line does not blind a log's monitors. */
    static boolean areStrays(FileColumn field, long misfits, long values) {
        return field.isInHeader() ? misfits * 100 <= values : misfits * 2 < values;
    }

    ColumnType find() throws SQLException {
        Holds holds = column.field().holds();
        String declared = declared();
        if (holds.isKnown()) {
            return ColumnType.of(Kind.FIXED, "$v", declared);
        }
        if (declared != null && declared.matches("(?i)(varchar|text|string|char).*")) {
            return ColumnType.of(Kind.FIXED, "$v", null);
        }
        if (holds == Holds.NESTED) {
            String json = "json(coalesce(TRY_CAST($v AS JSON), to_json($v)))";
            return ColumnType.of(Kind.FIXED, json, Objects.requireNonNullElse(declared, "JSON"));
        }
        if (column.find("").isEmpty()) {
            // DuckDB takes a NULL without a type for whatever type is needed.
            return ColumnType.of(Kind.EMPTY, "NULL", declared == null && holds == Holds.TIMES ? "TIMESTAMP" : declared);
        }
        List<Trial> trials = attempt(candidates(declared));
        return trials.isEmpty() ? text() : choose(trials);
    }

    /** JSON strings that look like numbers stay text, since a version or an id looks the same. */
    private ColumnType text() throws SQLException {
        boolean quoted = column.field().holds() == Holds.STRINGS
                && column.sample().stream().allMatch(NUMERIC.asMatchPredicate());
        String why =
                "is text because its numbers are in quotes; set the table's `types` to {%s: DOUBLE}, or use a cast";
        return ColumnType.text(quoted ? about(why.formatted(column.field().name())) : "");
    }

    private @Nullable String declared() {
        return column.field().typeIn(config);
    }

    /** The notations that are worth trying, going by the first values and the table's options. */
    private List<Notation> candidates(@Nullable String declared) throws SQLException {
        boolean isTime = declared != null && declared.matches("(?i)(date|timestamp).*");
        List<Notation> all = new ArrayList<>();
        if (declared == null ? column.field().holds() != Holds.STRINGS : !isTime) {
            all.addAll(Notations.numbers(column.field().holds() == Holds.SCALARS ? "." : config.decimal()));
        }
        if (declared == null || isTime) {
            all.addAll(times(isTime));
        }
        Trial own = config.dateFormat() != null && (declared == null || isTime)
                ? column.attempt(Notations.format(config.dateFormat()))
                : null;
        List<Notation> likely = own != null && own.misfits() * 2 < own.values()
                ? List.of(own.notation())
                : likeliest(all, declared != null);
        if (declared == null) {
            return likely;
        }
        // DuckDB's own cast is the last resort, but not for times, where it would guess the order.
        return Stream.concat(likely.stream(), isTime ? Stream.of() : Stream.of(Notations.anything("$v")))
                .map(notation -> notation.as(declared))
                .toList();
    }

    /** Those that suit the most of the first values. Without a declared type, that has to be half of them or more. */
    private List<Notation> likeliest(List<Notation> all, boolean isDeclared) throws SQLException {
        List<String> sample = column.sample();
        Map.Entry<Long, List<Notation>> best = all.stream()
                .collect(Collectors.groupingBy(
                        notation -> notation.countMatches(sample), TreeMap::new, Collectors.toList()))
                .lastEntry();
        return isDeclared || (best.getKey() > 0 && best.getKey() * 2 >= sample.size()) ? best.getValue() : List.of();
    }

    /** The order of day and month in {@code date_format} also holds for columns that lack its time of day. */
    private List<Notation> times(boolean isDeclared) {
        String format = Objects.requireNonNullElse(config.dateFormat(), "");
        boolean isSyslog = column.field().holds() == Holds.TIMES;
        return (isDeclared || isSyslog ? Notations.times(true) : TIMES)
                .stream()
                        .filter(notation -> notation.family() != Family.MONTH_FIRST || !format.matches("%-?d.%-?m.*"))
                        .filter(notation -> notation.family() != Family.DAY_FIRST || !format.matches("%-?m.%-?d.*"))
                        .map(notation -> isSyslog ? Notations.withLocalTimesIn(zone, notation) : notation)
                        .toList();
    }

    /** Stops at the first notation that fits, except to try its rival. */
    private List<Trial> attempt(List<Notation> candidates) throws SQLException {
        List<Trial> trials = new ArrayList<>();
        Notation fitting = null;
        for (Notation notation : candidates) {
            if (fitting == null || fitting.isRivalledBy(notation)) {
                Trial trial = column.attempt(notation);
                trials.add(trial);
                fitting = fitting == null && trial.misfits() == 0 ? notation : fitting;
            }
        }
        return trials;
    }

    private ColumnType choose(List<Trial> trials) throws SQLException {
        Trial best = Collections.min(trials, Comparator.comparingLong(Trial::misfits));
        boolean mayHaveStrays = best.notation().family() != Family.SHORT_YEAR
                && (best.notation().family().isTime() || declared() != null);
        if (best.misfits() > 0 && !(mayHaveStrays && areStrays(column.field(), best.misfits(), best.values()))) {
            return misfit(best);
        }
        boolean rivalFits = trials.stream()
                .anyMatch(trial ->
                        trial.misfits() == best.misfits() && best.notation().isRivalledBy(trial.notation()));
        Optional<String> doubt = rivalFits ? doubt(best.notation()) : Optional.empty();
        return doubt.isPresent()
                ? unreadable(best, doubt.get())
                : new ColumnType(Kind.CONVERTED, best.notation(), best.misfits(), best.example());
    }

    private Optional<String> doubt(Notation notation) throws SQLException {
        if (notation.family().isTime()) {
            return column.find("\\d")
                    .map(date -> "has dates such as " + date + " that could be day first or month first;"
                            + " set the table's `date_format`, as in %d/%m/%Y or %m/%d/%Y");
        }
        boolean pointMayGroup = commaSeen || column.field().holds() == Holds.SEMICOLON_CELLS;
        return column.find(pointMayGroup ? "[.,]" : ",")
                .map(number -> "has numbers such as " + number + " whose mark could be decimal or group thousands;"
                        + " set the table's `decimal` to \".\" or \",\"");
    }

    /** A column of times is of no use as text. Numbers with a stray value among them may well be codes. */
    private ColumnType misfit(Trial trial) {
        Family family = trial.notation().family();
        String value = trial.example();
        if (family == Family.SHORT_YEAR) {
            return unreadable(
                    trial,
                    "has dates such as " + value + " whose order is not clear;"
                            + " set the table's `date_format`, as in %d/%m/%y, or its `types`");
        }
        if (family.isTime()) {
            return unreadable(
                    trial,
                    "holds times, but " + value + " is not a time written like the others;"
                            + " correct it, or set the table's `date_format` or `types`");
        }
        if (declared() != null) {
            return unreadable(
                    trial, "is a " + declared() + " in `types`, but " + value + " is not; correct one of them");
        }
        String wanted = family == Family.BOOLEAN ? "true or false" : "a number written like the others";
        return ColumnType.text(
                about("is text because " + value + " is not " + wanted + "; correct it, or use try_cast"));
    }

    private ColumnType unreadable(Trial trial, String why) {
        return new ColumnType(Kind.UNREADABLE, trial.notation(), 0, about(why));
    }

    private String about(String what) {
        return "column " + column.field().name() + " " + what;
    }
}
