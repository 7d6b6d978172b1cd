package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.alerting.replay.ReplayTimes;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Column.Kind;
import dev.belfry.rules.sql.AuthorSql;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.yaml.Node.Scalar;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The type of a column of a test's table, declared or seen in its cells, and the values of those cells. */
final class CellTypes {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,37})(\\.\\d{1,18})?([eE][-+]?\\d)?");
    /** A time even in quotes, which JSON needs and many people add. */
    private static final Pattern PLAINLY_A_TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*|[-+](\\d+[smhdw])+");

    private static final Pattern SQL_TYPE = Pattern.compile("\\w[\\w ]*(\\([\\w ,()\\[\\]]*\\))?(\\[])?");
    private static final Map<String, Kind> PORTABLE = Map.of(
            "text",
            Kind.TEXT,
            "number",
            Kind.DECIMAL,
            "boolean",
            Kind.BOOLEAN,
            "timestamptz",
            Kind.INSTANT,
            "timestamp",
            Kind.WALL_CLOCK,
            "date",
            Kind.DATE);

    private CellTypes() {}

    /** Any type but the portable ones is the database's own. */
    static Column declared(String name, String type) {
        if (!SQL_TYPE.matcher(type).matches()) {
            throw new IllegalArgumentException("\"" + type
                    + "\" is not a type; write text, number, boolean, timestamptz, timestamp, date or an SQL type");
        }
        return new Column(
                name,
                AuthorSql.fragment(Syntax.ANSI, type),
                PORTABLE.getOrDefault(type.toLowerCase(Locale.ROOT), Kind.OTHER));
    }

    /** The same for a type that was declared as for one that was seen in the cells. */
    static String nameOf(Column column) {
        return PORTABLE.entrySet().stream()
                .filter(type -> type.getValue() == column.kind())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(column.type().toLowerCase(Locale.ROOT));
    }

    /** If any cell is a time, the column is one of times, so that a mistyped time is reported and not read as text. */
    static Column inferred(String name, List<Scalar> cells, Instant start, ReadContext reading) {
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        cells.stream()
                .filter(cell -> !cell.isNull())
                .forEach(cell -> kinds.add(ReadContext.need(reading.attempt(cell.at(), () -> kindOf(cell, start)))));
        Kind kind = kinds.stream()
                .filter(Kind::isTime)
                .findFirst()
                .orElse(kinds.size() == 1 ? kinds.iterator().next() : Kind.TEXT);
        return new Column(name, kind.name(), kind);
    }

    /** @param later is added to a time */
    static Object value(Scalar cell, Kind kind, Instant start, Duration later, ReadContext reading) {
        if (!kind.isTime()) {
            return ReadContext.need(
                    (kind == Kind.DECIMAL ? Types.NUMBER : kind == Kind.BOOLEAN ? Types.BOOLEAN : Types.ANY_TEXT)
                            .read(cell, reading));
        }
        Instant time = ReplayTimes.instant(
                        ReadContext.need(reading.attempt(cell.at(), () -> ReplayTimes.parse(cell.text(), start))))
                .plus(later);
        return switch (kind) {
            case DATE -> LocalDate.ofInstant(time, ZoneOffset.UTC);
            case WALL_CLOCK -> LocalDateTime.ofInstant(time, ZoneOffset.UTC);
            default -> time;
        };
    }

    private static Kind kindOf(Scalar cell, Instant start) {
        String text = cell.text();
        if (ReplayTimes.looksLikeOne(text)
                && (cell.plain() || PLAINLY_A_TIME.matcher(text).matches())) {
            Temporal time = ReplayTimes.parse(text, start);
            return time instanceof Instant ? Kind.INSTANT : time instanceof LocalDate ? Kind.DATE : Kind.WALL_CLOCK;
        }
        if (cell.plain() && NUMBER.matcher(text).matches()) {
            return Kind.DECIMAL;
        }
        return cell.plain() && text.matches("(?i)true|false") ? Kind.BOOLEAN : Kind.TEXT;
    }
}
