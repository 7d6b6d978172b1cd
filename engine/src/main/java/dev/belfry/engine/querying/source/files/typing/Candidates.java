package dev.belfry.engine.querying.source.files.typing;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.typing.Notation.Family;
import dev.belfry.rules.config.SourceConfig;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The notations that are worth trying on a column, going by its first values and the table's options.
 *
 * @param zone of syslog times without an offset
 * @param declared its type in {@code types}
 */
record Candidates(
        TextColumn column,
        SourceConfig.FileTable config,
        ZoneId zone,
        @Nullable String declared) {
    private static final List<Notation> TIMES = Notations.times(false);

    List<Notation> list() throws SQLException {
        List<Notation> likely = fitsDateFormat()
                ? List.of(Notations.format(Objects.requireNonNull(config.dateFormat())))
                : likeliest(column.sample());
        String type = declared;
        if (type == null) {
            return likely;
        }
        // DuckDB's own cast is the last resort, but not for times, where it would guess the order.
        Stream<Notation> cast = mayBeTime() ? Stream.of() : Stream.of(Notations.anything("$v"));
        return Stream.concat(likely.stream(), cast)
                .map(notation -> notation.as(type))
                .toList();
    }

    private boolean fitsDateFormat() throws SQLException {
        if (config.dateFormat() == null || !mayBeTime()) {
            return false;
        }
        TextColumn.Trial trial = column.attempt(Notations.format(config.dateFormat()));
        return trial.misfits() * 2 < trial.values();
    }

    /** Those that suit the most values. Without a declared type, that has to be half of them or more. */
    private List<Notation> likeliest(List<String> sample) {
        TreeMap<Long, List<Notation>> byMatches = Stream.concat(numbers(), times())
                .collect(Collectors.groupingBy(
                        notation -> notation.countMatches(sample), TreeMap::new, Collectors.toList()));
        long most = byMatches.lastKey();
        return declared != null || (most > 0 && most * 2 >= sample.size())
                ? byMatches.lastEntry().getValue()
                : List.of();
    }

    private Stream<Notation> numbers() {
        FileColumn.Holds holds = column.field().holds();
        if (declared == null ? holds == FileColumn.Holds.STRINGS : mayBeTime()) {
            return Stream.of();
        }
        String decimal = holds == FileColumn.Holds.SCALARS ? "." : config.decimal();
        Stream<Notation> fractions = Stream.of(Family.DECIMAL_POINT, Family.DECIMAL_COMMA)
                .filter(family -> decimal == null || decimal.equals(family == Family.DECIMAL_POINT ? "." : ","))
                .flatMap(family -> Notations.fractions(family).stream());
        return Stream.concat(Stream.of(Notations.BOOLEAN, Notations.INTEGER), fractions);
    }

    /** The order of day and month in {@code date_format} also holds for columns that lack its time of day. */
    private Stream<Notation> times() {
        String format = Objects.requireNonNullElse(config.dateFormat(), "");
        boolean isSyslog = column.field().holds() == FileColumn.Holds.TIMES;
        return (declared == null && !isSyslog ? TIMES : Notations.times(true))
                .stream()
                        .map(notation -> isSyslog ? Notations.withLocalTimesIn(zone, notation) : notation)
                        .filter(notation -> mayBeTime())
                        .filter(notation -> notation.family() != Family.MONTH_FIRST || !format.matches("%-?d.%-?m.*"))
                        .filter(notation -> notation.family() != Family.DAY_FIRST || !format.matches("%-?m.%-?d.*"));
    }

    private boolean mayBeTime() {
        return declared == null || declared.matches("(?i)(date|timestamp).*");
    }
}
