package dev.belfry.rules.read.rule;

import static dev.belfry.rules.read.rule.MonitorKeys.CALENDAR;
import static dev.belfry.rules.read.rule.MonitorKeys.NAME;
import static dev.belfry.rules.read.rule.MonitorKeys.NO_DATA;
import static dev.belfry.rules.read.rule.MonitorKeys.SEVERITY;
import static dev.belfry.rules.read.rule.MonitorKeys.WHAT;
import static dev.belfry.rules.read.rule.MonitorKeys.WHICH;
import static dev.belfry.rules.read.rule.MonitorKeys.WHO;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.criteria.Kinds;
import dev.belfry.rules.criteria.Watch;
import dev.belfry.rules.criteria.What;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.model.Who;
import dev.belfry.rules.model.Wording;
import dev.belfry.rules.read.config.Audience;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.read.which.WhichReader;
import dev.belfry.rules.time.Calendar;
import dev.belfry.rules.time.Schedule;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one monitor on one source from its keys. Each part is read even if another is wrong. */
public record MonitorReader(Config config, Timing timing) {
    /**
     * One monitor's keys, read with its variables.
     *
     * @param alsoReads other sources whose data its notifications may hold
     */
    public record Draft(
            Fields keys,
            Scope scope,
            Origin origin,
            List<SourceConfig> alsoReads,
            Consumer<Located<JavaCode>> javaToCheck) {}

    /** Null if something is wrong, which is then reported, or not known yet. */
    @Nullable
    public Monitor read(Draft draft, SourceConfig source, Key instance) {
        return draft.keys()
                .context()
                .attempt(
                        draft.keys().at(),
                        () -> new TeamRights(config.author(), timing)
                                .check(monitor(draft, source, instance), draft.keys()));
    }

    private Monitor monitor(Draft draft, SourceConfig source, Key instance) {
        Fields keys = draft.keys();
        ReadContext context = keys.context();
        List<SourceConfig> read = new ArrayList<>(List.of(source));
        WhichReader rows = new WhichReader(keys.need(WHICH), source.syntax(), draft.scope(), watches(keys));
        Which which = context.attempt(keys.at(WHICH), rows::read);
        Calendar calendar = calendar(keys);
        Criterion what = context.attempt(
                keys.at(WHAT),
                () -> Kinds.read(new What(
                        keys.need(WHAT),
                        rows,
                        source,
                        config,
                        keys.validOr(SEVERITY, Severity.CRITICAL),
                        calendar,
                        read::add,
                        draft.javaToCheck())));
        read.addAll(draft.alsoReads());
        Audience audience = new Audience(config.destinations(), read);
        Who who = context.attempt(keys.at(WHO), () -> audience.who(keys.need(WHO), keys.at(WHO), context));
        Schedule schedule = context.attempt(keys.at(), () -> timing.ofMonitor(keys));

        List<String> keyNames = which == null || draft.scope().row() == null
                ? null
                : Stream.concat(instance.names().stream(), which.keyNames().stream())
                        .toList();
        Lifecycle lifecycle =
                context.attempt(keys.at(), () -> LifecycleReader.read(keys, audience, config.actions(), keyNames));
        Wording wording =
                context.attempt(keys.at(), () -> new WordingReader(keys, draft.scope(), keyNames).read(rows, what));

        Set<Severity> graded = new TreeSet<>(ReadContext.need(what).severities());
        Severity severity = keys.or(SEVERITY, graded.isEmpty() ? Severity.CRITICAL : Collections.max(graded));
        boolean hasFloor = ReadContext.need(what).hasFloor();
        Monitor.NoData noData = keys.or(NO_DATA, hasFloor ? Monitor.NoData.ALERT : Monitor.NoData.HOLD);
        if (graded.isEmpty() || noData == Monitor.NoData.ALERT) {
            graded.add(severity);
        }
        requireRecipients(keys, ReadContext.need(who), graded);
        Duration window = ReadContext.need(what).window();
        if (window != null && !ReadContext.need(what).matchesRows() && schedule != null) {
            timing.warnOfGaps(keys, window);
        }
        return new Monitor(
                new MonitorId(keys.need(NAME), source.name(), instance),
                draft.origin(),
                ReadContext.need(which),
                ReadContext.need(what),
                ReadContext.need(who),
                ReadContext.need(schedule),
                timing.zone(keys),
                calendar,
                severity,
                noData,
                ReadContext.need(lifecycle),
                ReadContext.need(wording),
                PrerequisiteReader.read(
                        keys.or(MonitorKeys.NEEDS, List.of()), source.syntax(), draft.scope(), context));
    }

    /** Whether the monitor's criterion is {@code watch}. */
    public static boolean watches(Fields keys) {
        Fields what = keys.ifValid(WHAT);
        return what != null && what.has(Watch.WATCH);
    }

    private static void requireRecipients(Fields keys, Who who, Set<Severity> reachable) {
        for (Severity severity : reachable) {
            if (who.at(severity).isEmpty()) {
                keys.error(
                        WHO,
                        "this monitor can alert as " + severity + ", and nobody would hear; add a destination for "
                                + severity);
            }
        }
    }

    private @Nullable Calendar calendar(Fields keys) {
        Fields what = keys.ifValid(WHAT);
        Fields holder = what != null && what.has(CALENDAR) ? what : keys;
        return holder.attempt(CALENDAR, name -> Spelling.lookUp("calendar", name, config.calendars()));
    }
}
