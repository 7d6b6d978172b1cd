package dev.belfry.engine.querying.cost;

import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Buckets each group's queries by the minute in which they started, and sums the minutes that the buckets span. */
record RelativeCost(QueryHistory history, CostQuestion question) {
    private static final int MOST_ROWS = 1_000_000;
    private static final long MINUTE = TimeUnit.MINUTES.toMicros(1);
    private static final int MINUTES_A_DAY = 1440;

    /** One group's sums. */
    static final class GroupMinutes {
        private final Key key;
        private final List<@Nullable Object> values;
        private final CostQuestion question;
        private final List<CostReport.Day> days = new ArrayList<>();
        private long minutes;

        private GroupMinutes(Key key, List<@Nullable Object> values, CostQuestion question) {
            this.key = key;
            this.values = values;
            this.question = question;
        }

        /** The key, as the database typed it. */
        List<@Nullable Object> values() {
            return values;
        }

        CostReport.Group group(CostReport.@Nullable Saving saving) {
            days.sort(Comparator.comparing(CostReport.Day::day));
            long queries = days.stream().mapToLong(CostReport.Day::queries).sum();
            return new CostReport.Group(
                    key, share(minutes, question.from(), question.to()), queries, List.copyOf(days), saving);
        }

        private void add(long epochDay, long dayMinutes, long queries) {
            LocalDate day = LocalDate.ofEpochDay(epochDay);
            Instant start = Collections.max(List.of(question.from(), startOf(day)));
            Instant end = Collections.min(List.of(question.to(), startOf(day.plusDays(1))));
            days.add(new CostReport.Day(day, share(dayMinutes, start, end), queries, null));
            minutes += dayMinutes;
        }

        private Instant startOf(LocalDate day) {
            return day.atStartOfDay(question.zone()).toInstant();
        }

        private static BigDecimal share(long minutes, Instant start, Instant end) {
            long covered = Math.max(1, ChronoUnit.MINUTES.between(start, end));
            return BigDecimal.valueOf(minutes).divide(BigDecimal.valueOf(covered), MathContext.DECIMAL64);
        }
    }

    /** The costliest first. */
    List<GroupMinutes> read(Source source) {
        List<String> names = history.keyNames();
        int width = names.size();
        Map<Key, GroupMinutes> tallies = new HashMap<>();
        source.query(
                sql(),
                MOST_ROWS,
                row -> tallies.computeIfAbsent(
                                new Key(names, Sql.texts(row, 0, width)),
                                key -> new GroupMinutes(key, Sql.values(row, 0, width), question))
                        .add(
                                Sql.integer(row.value(width)),
                                Sql.integer(row.value(width + 1)),
                                Sql.integer(row.value(width + 2))));
        return tallies.values().stream()
                .sorted(Comparator.comparingLong((GroupMinutes tally) -> -tally.minutes)
                        .thenComparing(tally -> tally.key.toString()))
                .toList();
    }

    private String sql() {
        Dialect dialect = history.dialect();
        return """
                SELECT %1$s, epoch_day, SUM(spanned), SUM(started)
                FROM (SELECT %1$s, %2$s AS epoch_day, %3$s - first_minute + 1 AS spanned, COUNT(*) AS started
                FROM (SELECT %1$s, %4$s AS first_minute, ended FROM %5$s) by_minute
                GROUP BY %1$s, first_minute) buckets
                GROUP BY %1$s, epoch_day""".formatted(
                        String.join(", ", history.keyAliases()),
                        dialect.floorDiv("first_minute + " + offset(), MINUTES_A_DAY),
                        dialect.floorDiv("MAX(ended)", MINUTE),
                        dialect.floorDiv("began", MINUTE),
                        history.queries());
    }

    /** How many minutes the zone is ahead of UTC at {@code first_minute}. */
    private String offset() {
        ZoneRules rules = question.zone().getRules();
        StringBuilder earlier = new StringBuilder();
        for (ZoneOffsetTransition change = rules.nextTransition(question.from());
                change != null && !change.getInstant().isAfter(question.to());
                change = rules.nextTransition(change.getInstant())) {
            earlier.append(" WHEN first_minute < " + change.toEpochSecond() / 60 + " THEN "
                    + minutes(change.getOffsetBefore()));
        }
        String last = minutes(rules.getOffset(question.to()));
        return earlier.isEmpty() ? last : "CASE" + earlier + " ELSE " + last + " END";
    }

    private String minutes(ZoneOffset offset) {
        return history.dialect().literal(offset.getTotalSeconds() / 60);
    }
}
