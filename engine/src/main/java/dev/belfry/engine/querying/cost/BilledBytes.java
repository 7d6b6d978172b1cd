package dev.belfry.engine.querying.cost;

import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.bigquery.BigQuerySource;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** BigQuery bills bytes and not time, so there a group's relative cost is its share of the project's billed bytes. */
record BilledBytes(BigQuerySource source, CostQuestion question) {
    private static final int MOST_ROWS = 1_000_000;
    private static final Map<String, String> SHORT_NAMES =
            Map.of("user", "user_email", "query", "query_info.query_hashes.normalized_literals");

    private record Used(Key key, LocalDate day, long bytes, long queries) {}

    CostReport report() {
        List<String> columns = (question.by().isEmpty() ? List.of("user") : question.by())
                .stream()
                        .map(typed -> SHORT_NAMES.getOrDefault(typed.toLowerCase(Locale.ROOT), typed))
                        .toList();
        List<String> names = columns.stream()
                .map(column -> Names.label(column)
                        .orElseThrow(
                                () -> new IllegalArgumentException("\"" + column + "\" is not the name of a column")))
                .toList();
        List<Used> all = read(columns, names);
        Map<LocalDate, Long> byDay = new HashMap<>();
        all.forEach(used -> byDay.merge(used.day(), used.bytes(), Long::sum));
        long total = all.stream().mapToLong(Used::bytes).sum();
        List<CostReport.Group> groups = Lists.grouped(all, Used::key).values().stream()
                .map(days -> group(days, byDay, total))
                .sorted(Comparator.comparing(CostReport.Group::relativeCost)
                        .reversed()
                        .thenComparing(group -> group.key().toString()))
                .toList();
        return new CostReport(source.name(), question.from(), question.to(), 0, names, groups, List.of());
    }

    private static CostReport.Group group(List<Used> days, Map<LocalDate, Long> byDay, long total) {
        long bytes = days.stream().mapToLong(Used::bytes).sum();
        return new CostReport.Group(
                days.get(0).key(),
                share(bytes, total),
                days.stream().mapToLong(Used::queries).sum(),
                days.stream()
                        .sorted(Comparator.comparing(Used::day))
                        .map(used -> new CostReport.Day(
                                used.day(),
                                share(used.bytes(), byDay.getOrDefault(used.day(), 0L)),
                                used.queries(),
                                used.bytes()))
                        .toList(),
                null);
    }

    private static BigDecimal share(long bytes, long all) {
        return BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(Math.max(1, all)), MathContext.DECIMAL64);
    }

    private List<Used> read(List<String> columns, List<String> names) {
        int width = columns.size();
        List<Used> all = new ArrayList<>();
        source.query(
                sql(columns),
                MOST_ROWS,
                row -> all.add(new Used(
                        new Key(names, Sql.texts(row, 0, width)),
                        (LocalDate) Objects.requireNonNull(row.value(width)),
                        Sql.integer(row.value(width + 1)),
                        Sql.integer(row.value(width + 2)))));
        return all;
    }

    /** A script's own row repeats the bytes of its statements. */
    private String sql(List<String> columns) {
        Dialect dialect = source.dialect();
        String region = "region-"
                + Objects.requireNonNullElse(source.settings().location(), "us").toLowerCase(Locale.ROOT);
        String zone = question.zone().normalized() instanceof ZoneOffset offset
                ? DateTimeFormatter.ofPattern("xxx", Locale.ROOT).format(offset)
                : question.zone().getId();
        return Sql.grouped(
                Syntax.BIGQUERY,
                Stream.concat(
                                columns.stream().map(column -> Names.column(Syntax.BIGQUERY, column)),
                                Stream.of("DATE(creation_time, " + dialect.literal(zone) + ")"))
                        .toList(),
                List.of("COALESCE(SUM(total_bytes_billed), 0)", "COUNT(*)"),
                """
                FROM %s.INFORMATION_SCHEMA.JOBS
                WHERE creation_time >= %s AND creation_time < %s
                  AND job_type = 'QUERY' AND COALESCE(statement_type, '') <> 'SCRIPT'""".formatted(
                                Syntax.BIGQUERY.quote(region),
                                dialect.literal(question.from()),
                                dialect.literal(question.to())));
    }
}
