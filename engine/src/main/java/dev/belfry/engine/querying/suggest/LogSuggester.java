package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** From a log file to a rule file that asks the usual questions of it, with the packs under {@code logs/}. */
public final class LogSuggester {
    private static final List<String> TIMES = List.of("time", "timestamp", "@timestamp", "ts", "datetime", "date", "t");
    private static final List<String> LEVELS =
            List.of("level", "log.level", "severity", "lvl", "levelname", "loglevel");
    private static final List<String> MESSAGES = List.of("message", "msg", "event");
    private static final List<String> SERVICES = List.of("service", "service.name", "app", "application", "host");
    private static final String ERROR_LEVELS =
            "'ERROR', 'ERR', 'FATAL', 'CRITICAL', 'CRIT', 'SEVERE', 'PANIC', 'ALERT', 'EMERG'";
    private static final String ERROR_WORDS = "'(?i)\\b(error|fatal|panic|failed|exception)\\b'";
    private static final int MOST_SERVICES = 50;
    private static final List<Duration> AGES = Stream.of("15m", "30m", "1h", "3h", "6h", "12h", "1d", "3d", "7d")
            .map(Durations::parse)
            .toList();

    private final LogFile log;
    private final Source source;
    private final String table;
    private final List<NamedColumn> fields;
    private final RuleText text;

    private LogSuggester(LogFile log, Source source) {
        this.log = log;
        this.source = source;
        this.table = Syntax.DUCKDB.quote(log.name());
        this.fields = NamedColumn.allOf(source, table, column -> !column.isUntyped());
        this.text = new RuleText(log.name());
    }

    /**
     * @param sourceName the source that will have the table
     * @throws IllegalArgumentException if its columns give nothing to go by
     */
    public static String ruleFile(LogFile log, String sourceName, String who) {
        try (Source source = Sources.ofFiles(Map.of(log.name(), log.table()))) {
            LogSuggester suggester = new LogSuggester(log, source);
            suggester.suggest();
            String header = "Suggested from " + suggester.rows("true") + " of " + log.path() + "." + RuleText.ADVICE;
            return suggester.text.file(header, List.of("source: " + Yaml.scalar(sourceName)), who);
        }
    }

    private void suggest() {
        NamedColumn time = named(TIMES)
                .filter(field -> field.kind().isTime() || field.isNumber())
                .or(() -> fields.stream().filter(field -> field.kind().isTime()).findFirst())
                .orElse(null);
        NamedColumn message = named(MESSAGES).or(() -> named(List.of("line"))).orElse(null);
        if (time == null) {
            withoutTime(message);
            return;
        }
        NamedColumn service = named(SERVICES)
                .filter(field -> number("count(DISTINCT " + field.sql() + ")") <= MOST_SERVICES)
                .orElse(null);
        NamedColumn level = named(LEVELS).orElse(null);
        NamedColumn status =
                named(List.of("status")).filter(NamedColumn::isNumber).orElse(null);
        silence(time, service);
        if (level != null) {
            // Pino and Bunyan write levels as numbers.
            errorRate(time, service, level, level.isNumber() ? "'50', '60'" : null);
        } else if (status != null) {
            errorRate(time, service, status, "'500', '502', '503', '504'");
        }
        if (status != null && named(List.of("path")).isPresent()) {
            text.monitor("server-errors", "%s had a status of 500 or more.".formatted(rows(status.sql() + " >= 500")))
                    .key("use", "logs/server-errors")
                    .map("which", which(time, null));
        }
        if (message != null) {
            newMessage(time, level, message);
        }
    }

    private void withoutTime(@Nullable NamedColumn message) {
        if (message == null) {
            throw new IllegalArgumentException(log.path() + " has neither a time nor a message among "
                    + RecentRows.names(fields) + "; see \"belfry packs\" for checks that need none");
        }
        String seen = " spoke of an error. Without a time, every line counts for as long as it is kept;"
                + " give the table a pattern with a group for the time.";
        text.monitor("errors", rows(mentionsError(message)) + seen)
                .map("which", List.of("table: " + Yaml.scalar(log.name())))
                .what("sql: " + Yaml.scalar(mentionsError(message)));
    }

    private void silence(NamedColumn time, @Nullable NamedColumn service) {
        String gaps = "(SELECT epoch(at_time - lag(at_time) OVER (PARTITION BY service ORDER BY at_time)) AS gap FROM"
                + " (SELECT DISTINCT date_trunc('minute', %s::TIMESTAMP) AS at_time, %s AS service FROM %s))"
                        .formatted(timestamp(time), service == null ? "1" : service.sql(), table);
        Duration longest = Duration.ofSeconds((long) number("max(gap)", gaps));
        Duration limit = AGES.stream()
                .filter(age -> age.compareTo(longest.multipliedBy(2)) >= 0)
                .findFirst()
                .orElse(longest.multipliedBy(2));
        String seen = longest.toMinutes() <= 1
                ? "It had lines in every minute."
                : "Its longest pause was " + Durations.format(longest) + ".";
        text.monitor("silent", seen)
                .key("use", "logs/silent")
                .key("with", "{max_age: " + Durations.format(limit) + "}")
                .map("which", which(time, service));
    }

    /** @param errors the values that mark an error, as SQL. Null for the pack's own */
    private void errorRate(
            NamedColumn time, @Nullable NamedColumn service, NamedColumn column, @Nullable String errors) {
        String values = Objects.requireNonNullElse(errors, ERROR_LEVELS);
        String condition = "upper(CAST(" + column.sql() + " AS VARCHAR)) IN (" + values + ")";
        double percent = 100 * number("avg(CASE WHEN " + condition + " THEN 1 ELSE 0 END)");
        List<String> with = new ArrayList<>(List.of("column: " + Yaml.scalar(column.typed())));
        if (errors != null) {
            with.add("errors: [" + errors + "]");
        }
        with.add("max_percent: " + Math.min(90, Math.max(5, (int) Math.ceil(3 * percent))));
        text.monitor("error-rate", String.format(Locale.ROOT, "%.1f%% of the rows were errors.", percent))
                .use("logs/error-rate", with)
                .map("which", which(time, service));
    }

    private void newMessage(NamedColumn time, @Nullable NamedColumn level, NamedColumn message) {
        String condition = level == null
                ? mentionsError(message)
                : level.isNumber()
                        ? level.inSql() + " >= 50"
                        : "upper(" + level.inSql() + ") in (" + ERROR_LEVELS + ")";
        List<String> with = List.of(
                "table: " + Yaml.scalar(log.name()),
                "time: " + Yaml.scalar(timestamp(time)),
                "column: " + Yaml.scalar(message.typed()),
                "where: " + Yaml.scalar(condition));
        text.monitor("new-error", rows(condition) + " reported an error. This tells of each kind that is new.")
                .use("logs/new-message", with)
                .map("which", zone(time));
    }

    private List<String> which(NamedColumn time, @Nullable NamedColumn service) {
        List<String> lines =
                new ArrayList<>(List.of("table: " + Yaml.scalar(log.name()), "time: " + Yaml.scalar(time.typed())));
        lines.addAll(zone(time));
        lines.addAll(NamedColumn.by(Stream.ofNullable(service).toList()));
        return lines;
    }

    private static List<String> zone(NamedColumn time) {
        return time.kind() == Column.Kind.WALL_CLOCK
                ? List.of("zone: UTC # change this if the log has local times")
                : List.of();
    }

    /** The time as SQL that gives a timestamp. */
    private String timestamp(NamedColumn time) {
        if (!time.isNumber()) {
            return time.inSql();
        }
        long perSecond = 1;
        for (double newest = number("max(" + time.sql() + ")"); newest / perSecond >= 1e11 && perSecond < 1e9; ) {
            perSecond *= 1_000;
        }
        return "to_timestamp(" + time.inSql() + (perSecond == 1 ? "" : " / " + perSecond) + ")";
    }

    private static String mentionsError(NamedColumn message) {
        return "regexp_matches(" + message.inSql() + ", " + ERROR_WORDS + ")";
    }

    /** The column with the first of these names that there is. */
    private Optional<NamedColumn> named(List<String> names) {
        return names.stream()
                .flatMap(name -> fields.stream().filter(field -> field.name().equalsIgnoreCase(name)))
                .filter(field -> field.kind() != Column.Kind.OTHER)
                .findFirst();
    }

    private String rows(String condition) {
        return Words.count((long) number("count(*) FILTER (" + condition + ")"), "row");
    }

    private double number(String aggregate) {
        return number(aggregate, table);
    }

    /** 0 for NULL. */
    private double number(String aggregate, String from) {
        double[] value = {0};
        source.query(
                "SELECT coalesce(" + aggregate + ", 0) FROM " + from, 1, row -> value[0] = RecentRows.number(row, 0));
        return value[0];
    }
}
