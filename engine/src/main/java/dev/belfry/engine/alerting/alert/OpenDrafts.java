package dev.belfry.engine.alerting.alert;

import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.ArrayList;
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
final class OpenDrafts {
    private final StepContext context;
    private final Effects effects;
    private final Map<String, MonitorAlertsDraft> drafts = new LinkedHashMap<>();
    private final Set<String> evaluated = new HashSet<>();

    OpenDrafts(StepContext context, Effects effects) {
        this.context = context;
        this.effects = effects;
    }

    /** Those that depend on it may have been waiting for its result. */
    void markEvaluated(String name) {
        evaluated.add(name);
    }

    /** Every breach is in before any is announced, so that a parent and its child cannot race. */
    void settle() {
        List<MonitorAlertsDraft> parentsFirst = withDependents();
        evaluated.clear();
        if (drafts.isEmpty()) {
            return;
        }
        var confirmation = new Confirmation(context, effects);
        new Suppression(context, confirmation, this).review(parentsFirst, effects);
        nameWhatWasKeptBack();
        LineageText lineageText = lineageText();
        drafts.forEach((name, draft) -> {
            new NotificationPlanner(context, confirmation, lineageText, draft).announce();
            MonitorAlerts monitorAlerts = draft.toAlerts();
            if (monitorAlerts.alerts().isEmpty()) {
                context.alertState().alertsByMonitor().remove(name);
            } else {
                context.alertState().alertsByMonitor().put(name, monitorAlerts);
            }
        });
        drafts.clear();
    }

    /** Opens the drafts of all that depend on these monitors, however indirectly, and puts each after its parents. */
    private List<MonitorAlertsDraft> withDependents() {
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
    private void nameWhatWasKeptBack() {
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

    Breaches breaches(MonitorId id, Instant at) {
        return new Breaches(context, of(id.name()), id, at);
    }

    MonitorAlertsDraft of(String name) {
        return drafts.computeIfAbsent(name, unused -> new MonitorAlertsDraft(monitorAlerts(name), effects));
    }

    MonitorAlerts monitorAlerts(String name) {
        return Objects.requireNonNullElse(context.alertState().alertsByMonitor().get(name), MonitorAlerts.EMPTY);
    }

    /** It remembers what it has looked up, so make it once the mutes are decided. */
    LineageText lineageText() {
        return new LineageText(context, this::allAlerts);
    }

    Stream<Alert> allAlerts() {
        return Stream.concat(context.alertState().alertsByMonitor().all().keySet().stream(), drafts.keySet().stream())
                .distinct()
                .flatMap(name -> alertsOf(name).alerts().stream());
    }

    boolean isChanging(String name) {
        return drafts.containsKey(name);
    }

    MonitorAlerts alertsOf(String name) {
        MonitorAlertsDraft draft = drafts.get(name);
        return draft == null ? monitorAlerts(name) : draft.toAlerts();
    }

    boolean isOpen(String name) {
        return drafts.containsKey(name)
                || context.alertState().alertsByMonitor().get(name) != null;
    }
}
