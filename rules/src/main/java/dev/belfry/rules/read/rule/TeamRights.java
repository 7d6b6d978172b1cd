package dev.belfry.rules.read.rule;

import dev.belfry.rules.config.Team;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.time.Durations;
import dev.belfry.rules.time.Schedule;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.ReadContext;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Holds a team's rules to what the team may use. It looks at a rule once defaults, templates and {@code for_each} rows
 * are applied, so it does not matter by which of them a value came. Sources are not checked here, since {@link
 * SourceChoice} offers a team no others.
 */
public record TeamRights(@Nullable Team team, Timing timing) {

    /** Reports each use that the team has no right to, and then gives up on the monitor. */
    Monitor check(Monitor monitor, Fields keys) {
        if (team != null) {
            Lifecycle.Escalation escalation = monitor.lifecycle().escalation();
            Lifecycle.Remedy remedy = monitor.lifecycle().remedy();
            boolean allowed =
                    allows(keys, MonitorKeys.WHO, () -> monitor.who().everyone().forEach(team::requireMayTell));
            allowed &= escalation == null
                    || allows(
                            keys,
                            LifecycleReader.ESCALATE,
                            () -> escalation.who().forEach(team::requireMayTell));
            allowed &= remedy == null || allows(keys, LifecycleReader.THEN, () -> team.requireMayRun(remedy.action()));
            allowed &= allows(monitor.schedule(), keys);
            ReadContext.need(allowed ? monitor : null);
        }
        return monitor;
    }

    public void check(Report report, Fields keys) {
        if (team != null) {
            allows(keys, ReportReader.WHO, () -> report.who().forEach(team::requireMayTell));
            allows(report.schedule(), keys);
        }
    }

    /** Reports a schedule that runs too often. */
    public boolean allows(Schedule schedule, Fields keys) {
        if (team == null) {
            return true;
        }
        Duration gap = schedule instanceof Schedule.Every every
                ? every.interval()
                : timing.shortestGap(keys.need(Timing.CRON));
        boolean allowed = gap.compareTo(team.minEvery()) >= 0;
        if (!allowed) {
            String least = Durations.format(team.minEvery());
            keys.error(
                    keys.has(Timing.CRON) ? Timing.CRON : Timing.EVERY,
                    "runs would be " + Durations.format(gap) + " apart, and the min_every of the team " + team.name()
                            + " is " + least + "; write every: " + least + " or more");
        }
        return allowed;
    }

    private static boolean allows(Fields keys, Field<?> field, Runnable requirement) {
        return keys.context().attempt(keys.at(field), () -> {
                    requirement.run();
                    return true;
                })
                != null;
    }
}
