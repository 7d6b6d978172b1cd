package dev.belfry.engine.querying.source.files.typing;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.typing.Notation.Family;
import dev.belfry.engine.querying.source.files.typing.TextColumn.Trial;
import dev.belfry.rules.config.SourceConfig;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the type of a column. Its values have to fit the notation chosen, and no rival notation may fit too.
 *
 * @param commaSeen whether another column has decimal commas, so that a point may group thousands
 */
record Typing(TextColumn column, SourceConfig.FileTable config, boolean commaSeen) {
    private static final Pattern NUMERIC = Pattern.compile("[-+]?[.\\d][\\d.,eE+-]*+");

    /** @param commaElsewhere whether one of the table's other columns has decimal commas */
    static List<TypedColumn> of(List<TextColumn> columns, SourceConfig.FileTable config, boolean commaElsewhere)
            throws SQLException {
        List<TypedColumn> typed = new ArrayList<>();
        for (TextColumn column : columns) {
            typed.add(new Typing(column, config, false).find());
        }
        boolean commaSeen = commaElsewhere || typed.stream().anyMatch(found -> found.isIn(Family.DECIMAL_COMMA));
        for (int i = 0; i < typed.size(); i++) {
            if (commaSeen && typed.get(i).isIn(Family.DECIMAL_POINT)) {
                typed.set(i, new Typing(columns.get(i), config, true).find());
            }
        }
        return typed;
    }

    /** Whether so few values that do not fit may be left out, so that one bad line does not blind a log's monitors. */
    static boolean areStrays(FileColumn field, long misfits, long values) {
        return field.isInHeader() ? misfits * 100 <= values : misfits * 2 < values;
    }

    private TypedColumn find() throws SQLException {
        FileColumn field = column.field();
        String declared = declared();
        if (field.holds().isKnown()) {
            return new TypedColumn.Known(field, declared);
        }
        if (declared != null && declared.matches("(?i)(varchar|text|string|char).*")) {
            return new TypedColumn.Text(field, null);
        }
        if (field.holds() == FileColumn.Holds.NESTED) {
            return new TypedColumn.Nested(field, declared);
        }
        if (column.find("").isEmpty()) {
            return new TypedColumn.Empty(field, declared);
        }
        List<Trial> trials = attempt(new Candidates(column, config, declared).list());
        return trials.isEmpty() ? text() : choose(trials);
    }

    private TypedColumn text() throws SQLException {
        FileColumn field = column.field();
        boolean quoted = field.holds() == FileColumn.Holds.STRINGS
                && column.sample().stream().allMatch(NUMERIC.asMatchPredicate());
        return quoted ? new TypedColumn.Quoted(field) : new TypedColumn.Text(field, null);
    }

    private @Nullable String declared() {
        return config.types().entrySet().stream()
                .filter(type ->
                        FileColumn.key(type.getKey()).equals(column.field().key()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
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

    private TypedColumn choose(List<Trial> trials) throws SQLException {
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
                : new TypedColumn.Spelled(column.field(), best.notation(), best.misfits(), best.example());
    }

    private Optional<String> doubt(Notation notation) throws SQLException {
        if (notation.family().isTime()) {
            return column.find("\\d")
                    .map(date -> "has dates such as " + date + " that could be day first or month first;"
                            + " set the table's `date_format`, as in %d/%m/%Y or %m/%d/%Y");
        }
        boolean pointMayGroup = commaSeen || column.field().holds() == FileColumn.Holds.SEMICOLON_CELLS;
        return column.find(pointMayGroup ? "[.,]" : ",")
                .map(number -> "has numbers such as " + number + " whose mark could be decimal or group thousands;"
                        + " set the table's `decimal` to \".\" or \",\"");
    }

    /** A column of times is of no use as text. Numbers with a stray value among them may well be codes. */
    private TypedColumn misfit(Trial trial) {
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
        return new TypedColumn.Text(
                column.field(),
                about("is text because " + value + " is not " + wanted + "; correct it, or use try_cast"));
    }

    private TypedColumn unreadable(Trial trial, String why) {
        return new TypedColumn.Unreadable(column.field(), trial.notation().type(), about(why));
    }

    private String about(String what) {
        return "column " + column.field().name() + " " + what;
    }
}
