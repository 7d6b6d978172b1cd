package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.model.RuleSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The stored rule files and {@code for_each} rows, as monitors. Every node of a cluster runs these, whatever its own
 * folder holds, so nodes with different files cannot undo each other's alerts.
 *
 * @param brokenFiles files that do not load here in any version, or whose present version does not
 * @param awaited families whose query has yet to give rows
 */
public record ActiveRules(
        RuleSet rules,
        MonitorIndex monitorIndex,
        Map<Slot, List<Monitor>> monitors,
        Set<Slot> slots,
        Map<MonitorId, String> badRows,
        Set<String> brokenFiles,
        Set<MonitorId> awaited) {

    /** @param tableSlots when to read rule tables, if nothing else runs on their source */
    static ActiveRules of(
            RuleSet rules,
            Set<String> brokenFiles,
            List<Slot> tableSlots,
            Map<String, Lineage> lineage,
            Function<Family, Optional<Family.Instances>> instances) {
        List<Monitor> all = new ArrayList<>(rules.monitors());
        Map<MonitorId, String> badRows = new LinkedHashMap<>();
        Set<MonitorId> awaited = new HashSet<>();
        for (Family family : rules.families()) {
            instances
                    .apply(family)
                    .ifPresentOrElse(
                            made -> {
                                all.addAll(made.monitors());
                                made.badRows().forEach(row -> badRows.put(row.id(), row.cause()));
                            },
                            () -> awaited.add(idOf(family)));
        }
        Map<Slot, List<Monitor>> monitors =
                all.stream().collect(Collectors.groupingBy(monitor -> new Slot(monitor.source(), monitor.schedule())));
        Set<Slot> slots = new HashSet<>(monitors.keySet());
        rules.families().forEach(family -> slots.add(slotOf(family)));
        rules.reports().forEach(report -> slots.add(slotOf(report)));
        Set<String> scheduled = slots.stream().map(Slot::source).collect(Collectors.toSet());
        tableSlots.stream().filter(slot -> !scheduled.contains(slot.source())).forEach(slots::add);
        return new ActiveRules(rules, new MonitorIndex(all, lineage), monitors, slots, badRows, brokenFiles, awaited);
    }

    public static MonitorId idOf(Family family) {
        return new MonitorId(family.name(), family.source(), Key.EMPTY);
    }

    public static MonitorId familyOf(MonitorId instance) {
        return new MonitorId(instance.name(), instance.source(), Key.EMPTY);
    }

    public static Slot slotOf(Family family) {
        return new Slot(family.source(), family.schedule());
    }

    /** Each report has its own, so that it delays nothing. No source's name has a colon. */
    public static Slot slotOf(Report report) {
        return new Slot("report:" + report.name(), report.schedule());
    }

    /** Null for the operator. A family whose rows are yet to be read, or are all bad, has no monitor in the index. */
    @Nullable
    public String teamOf(String name) {
        if (!monitorIndex.named(name).isEmpty()) {
            return monitorIndex.teamOf(name, Key.EMPTY);
        }
        return rules.families().stream()
                .filter(family -> family.name().equals(name))
                .findFirst()
                .map(family -> family.origin().team())
                .orElse(null);
    }

    /** Whether a monitor of this name loads, even if it has no instance just now. */
    boolean hasRule(String name) {
        return !monitorIndex.named(name).isEmpty()
                || rules.families().stream().anyMatch(family -> family.name().equals(name));
    }

    boolean reads(String source) {
        return !monitorIndex.on(source).isEmpty();
    }

    /** Whether a mistake, and not someone's wish, may be why this monitor is missing. */
    boolean mayOnlySeemGone(MonitorId id, Run run) {
        return brokenFiles.contains(run.file()) || badRows.containsKey(id) || awaited.contains(familyOf(id));
    }
}
