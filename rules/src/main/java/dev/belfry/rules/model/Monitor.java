package dev.belfry.rules.model;

import dev.belfry.rules.time.Calendar;
import dev.belfry.rules.time.Schedule;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which table, what criteria and who to notify, with nothing left to resolve: defaults, templates and variables are
 * applied, and a rule that names several sources has become one monitor for each.
 *
 * @param severity of a breach that has no limit per severity, and of a {@code no_data} alert
 * @param calendar the days that count; null for all of them
 */
public record Monitor(
        MonitorId id,
        Origin origin,
        Which which,
        Criterion what,
        Who who,
        Schedule schedule,
        ZoneId timezone,
        @Nullable Calendar calendar,
        Severity severity,
        NoData noData,
        Lifecycle lifecycle,
        Wording wording,
        List<Prerequisite> needs) {

    /** One that needs nothing but its rows. */
    public Monitor(
            MonitorId id,
            Origin origin,
            Which which,
            Criterion what,
            Who who,
            Schedule schedule,
            ZoneId timezone,
            @Nullable Calendar calendar,
            Severity severity,
            NoData noData,
            Lifecycle lifecycle,
            Wording wording) {
        this(
                id, origin, which, what, who, schedule, timezone, calendar, severity, noData, lifecycle, wording,
                List.of());
    }

    public enum NoData {
        ALERT,
        HOLD,
        OK
    }

    /** The same monitor, judging other rows or by another criterion. */
    public Monitor with(Which rows, Criterion criterion) {
        return new Monitor(
                id, origin, rows, criterion, who, schedule, timezone, calendar, severity, noData, lifecycle, wording,
                needs);
    }

    /** Whether an alert can outlast the rows of its key, so that a retired key must be forgotten. */
    public boolean remembersKeys() {
        return what.latest() || which.discoversKeys();
    }

    public Monitor as(MonitorId other) {
        return new Monitor(
                other, origin, which, what, who, schedule, timezone, calendar, severity, noData, lifecycle, wording,
                needs);
    }

    public Monitor with(Lifecycle next) {
        return new Monitor(
                id, origin, which, what, who, schedule, timezone, calendar, severity, noData, next, wording, needs);
    }

    public Monitor named(String name) {
        return as(new MonitorId(name, id.source(), id.instance()));
    }

    public String name() {
        return id.name();
    }

    public String source() {
        return id.source();
    }
}
