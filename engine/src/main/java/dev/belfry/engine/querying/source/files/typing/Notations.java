package dev.belfry.engine.querying.source.files.typing;

import dev.belfry.engine.querying.source.files.typing.Notation.Family;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The notations that are recognised. Of those that fit a column, the first gives its type. */
final class Notations {
    private static final Notation BOOLEAN =
            new Notation(Family.BOOLEAN, "BOOLEAN", "(?i)true|false", "TRY_CAST($v AS BOOLEAN)");

    /** A leading zero or plus, or more digits than a BIGINT holds, marks a code and not a number. */
    private static final Notation INTEGER =
            new Notation(Family.INTEGER, "BIGINT", "-?(0|[1-9]\\d{0,18})", "TRY_CAST($v AS BIGINT)");

    static final String DECIMAL = "DECIMAL(38,9)";

    private static final String ISO_DATE = "\\d{4}-\\d\\d-\\d\\d";
    private static final String ISO_CLOCK = "[T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
    private static final String MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
    private static final String CLOCK = "(?:T|:|,? +)(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d+))?)? ?([ap]m)?";
    private static final String OFFSET = " ?(?:z|utc|gmt|(?:utc|gmt)?([-+]\\d\\d(?::?\\d\\d)?))";

    private Notations() {}

    /** @param decimal the decimal mark, or null for either */
    static List<Notation> numbers(@Nullable String decimal) {
        List<Notation> all = new ArrayList<>(List.of(BOOLEAN, INTEGER));
        all.addAll(",".equals(decimal) ? List.of() : fractions(Family.DECIMAL_POINT));
        all.addAll(".".equals(decimal) ? List.of() : fractions(Family.DECIMAL_COMMA));
        return all;
    }

    /** Exact decimals where they fit, since limits are compared exactly. */
    private static List<Notation> fractions(Family family) {
        boolean point = family == Family.DECIMAL_POINT;
        String mark = point ? "\\." : ",";
        String whole =
                "(0|[1-9]\\d{0,17}|[1-9]\\d{0,2}([" + (point ? "," : ".") + " ']\\d{3}){1," + (point ? 5 : 2) + "})";
        String plain = "replace(regexp_replace($v, '[%s '']', '', 'g'), ',', '.')".formatted(point ? "," : ".");
        String floating = "-?(%1$s(%2$s\\d*)?|%2$s\\d+)([eE][-+]?\\d+)?|(?i:nan|-?inf(inity)?)".formatted(whole, mark);
        List<Notation> grouped = List.of(
                new Notation(
                        family,
                        DECIMAL,
                        "-?%s(%s\\d{1,9})?".formatted(whole, mark),
                        "TRY_CAST(" + plain + " AS DECIMAL(38,9))"),
                new Notation(family, "DOUBLE", floating, "TRY_CAST(" + plain + " AS DOUBLE)"));
        // The usual spelling is quick to convert, and a later "1,234" does not fit it, and so is questioned.
        Notation usual =
                new Notation(family, DECIMAL, "-?(0|[1-9]\\d{0,17})(\\.\\d{1,9})?", "TRY_CAST($v AS " + DECIMAL + ")");
        return point ? Stream.concat(Stream.of(usual), grouped.stream()).toList() : grouped;
    }

    /** @param offsetOptional whether times without an offset may stand among times with one, and are then in UTC */
    static List<Notation> times(boolean offsetOptional) {
        List<Notation> all = new ArrayList<>(List.of(
                iso("DATE", ISO_DATE),
                iso("TIMESTAMP", ISO_DATE + ISO_CLOCK),
                iso("TIMESTAMPTZ", ISO_DATE + ISO_CLOCK + "(Z|[-+]\\d\\d(:?\\d\\d)?)"),
                new Notation(
                        Family.TIME,
                        "TIMESTAMP",
                        ISO_DATE + "[T ]\\d\\d:\\d\\d:\\d\\d,\\d+",
                        "TRY_CAST(replace($v, ',', '.') AS TIMESTAMP)")));
        String zoned = offsetOptional ? "(?:" + CLOCK + "(?:" + OFFSET + ")?)?" : CLOCK + OFFSET;
        all.addAll(dates(Family.TIME, "\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?", zoned, "%Y %m %d"));
        all.addAll(dates(Family.TIME, "\\d\\d?[-/ ]" + MONTH + "[-/ ]\\d{4}", zoned, "%d %b %Y", "%d %B %Y"));
        all.addAll(dates(Family.TIME, MONTH + " \\d\\d?,? \\d{4}", zoned, "%b %d %Y", "%B %d %Y"));
        all.addAll(dates(Family.DAY_FIRST, "\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}", zoned, "%d %m %Y"));
        all.addAll(dates(Family.MONTH_FIRST, "\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}", zoned, "%m %d %Y"));
        all.add(new Notation(
                Family.SHORT_YEAR,
                "TIMESTAMP",
                "(?i)(\\d\\d?[-/]\\d\\d?[-/]|\\d\\d\\.\\d\\d\\.|\\d\\d?[- ]" + MONTH + "[- ])\\d\\d(" + CLOCK + ")?",
                "NULL"));
        return all;
    }

    /** For ISO times, of which only some have an offset. */
    static Notation withLocalTimesIn(ZoneId zone, Notation times) {
        if (!times.type().equals("TIMESTAMPTZ")) {
            return times;
        }
        String local = zone.normalized() instanceof ZoneOffset offset
                ? "timezone('UTC', TRY_CAST($v AS TIMESTAMP) - to_seconds(" + offset.getTotalSeconds() + "))"
                : "timezone(" + DuckDbStatements.text(zone.getId()) + ", TRY_CAST($v AS TIMESTAMP))";
        String conversion = "CASE WHEN regexp_matches($v, '(Z|[-+]\\d\\d:?\\d\\d)$') THEN %s ELSE %s END";
        return new Notation(
                times.family(), times.type(), times.shape(), conversion.formatted(times.conversion(), local));
    }

    /** The operator's own strptime format. Its %Y would take 24 for the year 24. */
    static Notation format(String format) {
        String type =
                format.matches(".*%[zZ].*") ? "TIMESTAMPTZ" : format.matches(".*%-?[HIMSTXc].*") ? "TIMESTAMP" : "DATE";
        String time = "try_strptime($v, " + DuckDbStatements.text(format) + ")";
        return new Notation(
                Family.TIME,
                type,
                ".*",
                "CASE WHEN year(%1$s) >= 1000 THEN CAST(%1$s AS %2$s) END".formatted(time, type));
    }

    static Notation anything(String conversion) {
        return new Notation(Family.OTHER, "VARCHAR", "(?s).*", conversion);
    }

    private static Notation iso(String type, String shape) {
        return new Notation(Family.TIME, type, shape, "TRY_CAST($v AS " + type + ")");
    }

    /** The date alone, with a time of day, and with an offset too. */
    private static List<Notation> dates(Family family, String date, String zoned, String... formats) {
        String start = "(?i)" + WEEKDAY + "(" + date + ")";
        String parts = "regexp_extract($v, %s, ['day', 'h', 'm', 's', 'fraction', 'half', 'zone'])"
                .formatted(DuckDbStatements.text(start + "(?:" + CLOCK + "(?:" + OFFSET + ")?)?$"));
        // DuckDB's own cast ignores a PM, so the parts are put together again in ISO order.
        String iso = """
                list_transform([%s], lambda p: strftime(try_strptime(regexp_replace(p.day, '[-/., ]+', ' ', 'g'), %s), '%%Y-%%m-%%d ')
                    || CASE lower(p.half) WHEN '' THEN TRY_CAST('0' || p.h AS INT) ELSE TRY_CAST(p.h AS INT) %% 12 + if(lower(p.half) = 'pm', 12, 0) END
                    || ':' || lpad(p.m, 2, '0') || ':' || lpad(p.s, 2, '0') || '.' || p.fraction || '0' || p.zone)[1]""".formatted(parts, DuckDbStatements.list(List.of(formats)));
        Notation text = new Notation(family, "VARCHAR", start, iso);
        return List.of(
                text.as("DATE"),
                new Notation(family, "VARCHAR", start + "(?:" + CLOCK + ")?", iso).as("TIMESTAMP"),
                new Notation(family, "VARCHAR", start + zoned, iso).as("TIMESTAMPTZ"));
    }
}
