package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.RuleSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The monitors of a rule set as they stand now, with each {@code for_each} expanded. */
public record Instances(List<Monitor> monitors, List<Unevaluated> faults) {

    /**
     * Why a monitor has no result.
     *
     * @param sourceDown the fault is the source's, not this monitor's
     */
    public record Unevaluated(MonitorId id, Origin origin, boolean sourceDown, String cause) {
        @Override
        public String toString() {
            return id + ": " + cause;
        }
    }

    public static Instances of(RuleSet rules, Sources sources) {
        Instances instances = new Instances(new ArrayList<>(rules.monitors()), new ArrayList<>());
        Map<Family.RowSource, List<Map<String, @Nullable String>>> read = new HashMap<>();
        for (Family family : rules.families()) {
            try {
                instances.add(family, read.computeIfAbsent(family.rows(), same -> Families.rows(family, sources)));
            } catch (SourceException e) {
                instances.fail(
                        family, (family.rows() instanceof Family.Tables ? "" : "for_each failed: ") + e.getMessage());
            }
        }
        return instances;
    }

    private void add(Family family, List<Map<String, @Nullable String>> rows) {
        if (rows.isEmpty()) {
            fail(family, "for_each gave no rows, so nothing is watched");
            return;
        }
        Family.Instances expanded = family.expander().expand(rows);
        monitors.addAll(expanded.monitors());
        expanded.badRows().forEach(row -> faults.add(new Unevaluated(row.id(), family.origin(), false, row.cause())));
    }

    private void fail(Family family, String cause) {
        faults.add(new Unevaluated(
                new MonitorId(family.name(), family.source(), Key.EMPTY), family.origin(), false, cause));
    }
}
