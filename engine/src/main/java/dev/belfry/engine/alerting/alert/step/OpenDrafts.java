package dev.belfry.engine.alerting.alert.step;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.state.KeptBack;
import dev.belfry.engine.alerting.alert.state.TransactionalMap;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The monitors whose alerts one step is changing. */
public final class OpenDrafts {
    private final StepContext context;

    private final Map<String, MonitorAlertsDraft> drafts = new LinkedHashMap<>();
    private final Set<String> evaluated = new HashSet<>();

    public OpenDrafts(StepContext context) {
        this.context = context;
    }

    /** Those that depend on it may have been waiting for its result. */
    public void markEvaluated(String name) {
        evaluated.add(name);
    }

    /** Puts the drafts into the state, and closes them. */
    public void store() {
        drafts.forEach((name, draft) -> {
            MonitorAlerts monitorAlerts = draft.toAlerts();
            if (monitorAlerts.alerts().isEmpty()) {
                context.alertState().alertsByMonitor().remove(name);
            } else {
                context.alertState().alertsByMonitor().put(name, monitorAlerts);
            }
        });
        drafts.clear();
    }

    public Collection<MonitorAlertsDraft> all() {
        return drafts.values();
    }

    /** Opens the drafts of all that depend on these monitors, however indirectly, and puts each after its parents. */
    public List<MonitorAlertsDraft> withDependents() {
        context.monitorIndex().foldingWith(Stream.concat(drafts.keySet().stream(), evaluated.stream())).stream()
                .filter(this::isOpen)
                .forEach(this::of);
        Set<String> visited = new HashSet<>();
        List<MonitorAlertsDraft> childrenFirst = new ArrayList<>();
        List<String> changed = new ArrayList<>(drafts.keySet());
        Collections.reverse(changed);
        changed.forEach(name -> visit(name, visited, childrenFirst));

        evaluated.forEach(name ->
                context.monitorIndex().dependentsOf(name).forEach(child -> visit(child, visited, childrenFirst)));
        evaluated.clear();
        Collections.reverse(childrenFirst);
        return childrenFirst;
    }

    private void visit(String name, Set<String> visited, List<MonitorAlertsDraft> childrenFirst) {
        if (isOpen(name) && visited.add(name)) {
            MonitorAlertsDraft draft = of(name);
            context.monitorIndex().dependentsOf(name).forEach(child -> visit(child, visited, childrenFirst));
            childrenFirst.add(draft);
        }
    }

    /** Hands each alert that has closed the titles of those that it muted, for its resolve. */
    public void nameWhatWasKeptBack() {
        Map<String, MonitorAlertsDraft> closed = new HashMap<>();
        TransactionalMap<String, KeptBack> keptBack = context.alertState().keptBack();
        if (!keptBack.committed().isEmpty() || !keptBack.draft().isEmpty()) {
            drafts.values().forEach(draft -> draft.closed().forEach(id -> closed.put(id, draft)));
        }
        if (!closed.isEmpty()) {
            keptBack.all().forEach((child, kept) -> {
                MonitorAlertsDraft draft = closed.get(kept.parent());
                if (draft != null) {
                    draft.addKeptBack(kept);
                    keptBack.remove(child);
                }
            });
        }
    }

    public Transitions transitions(MonitorId id, Instant at) {
        return new Transitions(context, of(id.name()), id, at);
    }

    public MonitorAlertsDraft of(String name) {
        return drafts.computeIfAbsent(name, unused -> new MonitorAlertsDraft(stored(name), context.effects()));
    }

    private MonitorAlerts stored(String name) {
        return Objects.requireNonNullElse(context.alertState().alertsByMonitor().get(name), MonitorAlerts.EMPTY);
    }

    public Stream<Alert> allAlerts() {
        return Stream.concat(context.alertState().alertsByMonitor().all().keySet().stream(), drafts.keySet().stream())
                .distinct()
                .flatMap(name -> alertsOf(name).alerts().stream());
    }

    public boolean isChanging(String name) {
        return drafts.containsKey(name);
    }

    public MonitorAlerts alertsOf(String name) {
        MonitorAlertsDraft draft = drafts.get(name);
        return draft == null ? stored(name) : draft.toAlerts();
    }

    public boolean isOpen(String name) {
        return drafts.containsKey(name)
                || context.alertState().alertsByMonitor().get(name) != null;
    }
}
