package dev.belfry.rules.read.rule;

import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.ZONE;

import dev.belfry.rules.criteria.What;
import dev.belfry.rules.time.Cron;
import dev.belfry.rules.time.Durations;
import dev.belfry.rules.time.Schedule;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads {@code every}, {@code cron} and {@code timezone}. Rules that have the same cron share the work on it. */
public final class Timing {
    public static final Duration USUAL_INTERVAL = Duration.ofMinutes(15);

    private static final int RUNS_SAMPLED = 800;

    static final Shape SHAPE = new Shape();
    public static final Field<Duration> EVERY = SHAPE.optional(
            "every", SPAN, "an interval, aligned to the clock; default the least of 15m, window and per");
    public static final Field<String> CRON = SHAPE.optional("cron", TEXT, "five-field Unix cron, in place of every");
    private static final Field<ZoneId> TIMEZONE =
            SHAPE.optional("timezone", ZONE, "the zone of cron, periods and deadlines");

    private record Written(String cron, ZoneId zone) {}

    private final ZoneId usualZone;
    private final Map<Written, Schedule> crons = new ConcurrentHashMap<>();
    private final Map<String, LongSummaryStatistics> gaps = new ConcurrentHashMap<>();

    public Timing(ZoneId usualZone) {
        this.usualZone = usualZone;
    }

    ZoneId zone(Fields rule) {
        return rule.or(TIMEZONE, usualZone);
    }

    Schedule written(Fields rule) {
        return rule.oneOf(EVERY, CRON).equals(EVERY)
                ? new Schedule.Every(rule.need(EVERY))
                : ReadContext.need(rule.attempt(
                        CRON,
                        cron -> crons.computeIfAbsent(
                                new Written(cron, zone(rule)), key -> Cron.parse(cron, key.zone()))));
    }

    public Schedule ofMonitor(Fields monitor) {
        if (monitor.has(EVERY) || monitor.has(CRON)) {
            return written(monitor);
        }
        Fields what = monitor.need(MonitorKeys.WHAT);
        Duration span = what.or(What.WINDOW, Optional.empty()).orElse(what.or(What.PER, USUAL_INTERVAL));
        return new Schedule.Every(span.compareTo(USUAL_INTERVAL) < 0 ? span : USUAL_INTERVAL);
    }

    void warnOfGaps(Fields monitor, Duration window) {
        Duration gap = monitor.has(CRON)
                ? Duration.ofSeconds(gapsOf(monitor.need(CRON)).getMax())
                : monitor.or(EVERY, window);
        if (gap.compareTo(window) > 0) {
            monitor.context()
                    .warn(
                            monitor.at(monitor.has(CRON) ? CRON : EVERY),
                            "runs are up to " + Durations.format(gap) + " apart but each reads "
                                    + Durations.format(window)
                                    + ", so some rows are never measured; run more often or widen the window");
        }
    }

    Duration shortestGap(String cron) {
        return Duration.ofSeconds(gapsOf(cron).getMin());
    }

    private LongSummaryStatistics gapsOf(String cron) {
        return gaps.computeIfAbsent(cron, Timing::secondsBetweenRuns);
    }

    private static LongSummaryStatistics secondsBetweenRuns(String cron) {
        Schedule schedule = Cron.parse(cron, ZoneOffset.UTC);
        var seconds = new LongSummaryStatistics();
        Instant run = schedule.next(Instant.EPOCH);
        Instant end = run.plus(Duration.ofDays(400));
        for (int i = 0; i < RUNS_SAMPLED && run.isBefore(end); i++) {
            Instant next = schedule.next(run);
            seconds.accept(Duration.between(run, next).toSeconds());
            run = next;
        }
        return seconds;
    }
}
