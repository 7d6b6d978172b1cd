package dev.belfry.engine.alerting.alert.notice;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fold;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.alerting.alert.step.TableAlerts;
import dev.belfry.engine.querying.lineage.Edges;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Fact;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.TableId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one step's notifications say of lineage. Of another team's alert they name only the table. */
public final class LineageText {
    private static final int MOST_NAMES = 8;

    /** @param summary to follow the notification's own */
    record Part(String summary, List<Fact> facts, List<Notification.Table> tables) {
        static final Part NONE = new Part("", List.of(), List.of());
    }

    private final StepContext context;
    private final Supplier<Stream<Alert>> open;
    private final Map<String, TableAlerts> troubled = new HashMap<>();
    private final Map<Graph.Node, List<Fact>> around = new HashMap<>();
    private @Nullable Map<String, List<Alert>> foldedByRoot;
    private @Nullable Map<String, Set<Recipient>> recipientsByRoot;

    /** @param open everything that is open, once the step's mutes are decided */
    public LineageText(StepContext context, Supplier<Stream<Alert>> open) {
        this.context = context;
        this.open = open;
    }

    /** An alert on a table, as the people of another alert may hear of it. */
    public static String nameOf(StepContext context, Alert alert, Graph.Node table, Alert reader) {
        String title = context.monitorIndex().sameTeam(alert, reader) ? MessageText.title(alert) : "the alert";
        return title.contains(TableId.KEY + "=" + table) ? title : title + " on " + table;
    }

    /** For a notification about these open alerts, the most severe first. */
    Part of(List<Alert> alerts) {
        if (alerts.isEmpty()) {
            return Part.NONE;
        }
        Alert lead = alerts.get(0);
        Lineage lineage = context.monitorIndex().lineage(lead.monitor().source());
        Graph.Node table = context.monitorIndex().tableOf(lead).orElse(null);
        if (lineage == null) {
            return Part.NONE;
        }
        // Those that no notification has named yet come first, so that a list which is cut short still has them.
        List<Alert> folded = alerts.stream()
                .flatMap(alert -> foldedByRoot().getOrDefault(alert.id(), List.of()).stream())
                .sorted(Comparator.comparing(
                                (Alert alert) ->
                                        Objects.requireNonNull(alert.hold().fold()),
                                Comparator.comparing(Fold::stage).thenComparing(Fold::since, Comparator.reverseOrder()))
                        .thenComparing(this::tableName))
                .toList();
        List<Fact> facts = List.of();
        if (table != null) {
            facts = around.computeIfAbsent(table, unused -> around(table, troubled(lead, lineage)));
        }
        if (folded.isEmpty()) {
            Mute mute = lead.foldedInto() == null ? null : lead.hold().mute();
            return new Part(mute == null ? "" : " (" + mute.reason() + ")", facts, List.of());
        }
        long tables = folded.stream().map(this::tableName).distinct().count();
        return new Part(
                " (" + Words.count(tables, "table") + " downstream folded into this)",
                facts,
                FoldedList.of(Lists.mapped(folded, alert -> entry(alert, lead))));
    }

    /** Whether the recipient gets the root's notifications, which say what is folded into it. */
    boolean hearsOfRoot(Recipient recipient, Fold fold) {
        if (recipientsByRoot == null) {
            Set<String> roots = foldedByRoot().keySet();
            recipientsByRoot = open.get()
                    .filter(alert -> roots.contains(alert.id()))
                    .collect(Collectors.toMap(Alert::id, root -> Set.copyOf(context.recipientsOf(root))));
        }
        return recipientsByRoot.getOrDefault(fold.root(), Set.of()).contains(recipient);
    }

    private FoldedList.Entry entry(Alert folded, Alert root) {
        return new FoldedList.Entry(
                tableName(folded),
                context.monitorIndex().sameTeam(folded, root) ? MessageText.title(folded) : "another team's");
    }

    private static List<Fact> around(Graph.Node table, TableAlerts troubled) {
        List<Fact> facts = new ArrayList<>();
        List<String> upstream =
                troubled.tablesUpstreamOf(table).map(Graph.Node::toString).toList();
        if (!upstream.isEmpty()) {
            facts.add(new Fact("In trouble upstream", Words.listed(upstream, MOST_NAMES)));
        }
        List<Graph.Reached> downstream = Graph.reach(table, Graph.Node::downstream);
        if (!downstream.isEmpty()) {
            long bad = downstream.stream()
                    .filter(reached -> troubled.has(reached.node()))
                    .count();
            facts.add(new Fact(
                    "Downstream",
                    Words.count(downstream.size(), "table") + (bad == 0 ? "" : ", " + bad + " in trouble")));
        }
        List<String> dashboards = Lists.mapped(Graph.dashboardsBehind(table), Edges.Dashboard::name);
        if (!dashboards.isEmpty()) {
            facts.add(new Fact("Dashboards", Words.listed(dashboards, MOST_NAMES)));
        }
        return facts;
    }

    private TableAlerts troubled(Alert about, Lineage lineage) {
        return troubled.computeIfAbsent(
                about.monitor().source(),
                source -> new TableAlerts(
                        lineage.graph(),
                        context.monitorIndex(),
                        open.get()
                                .filter(alert -> alert.isTrouble()
                                        && alert.monitor().source().equals(source))));
    }

    private Map<String, List<Alert>> foldedByRoot() {
        if (foldedByRoot == null) {
            foldedByRoot = Lists.grouped(
                    open.get().filter(alert -> alert.foldedInto() != null).toList(),
                    alert -> Objects.requireNonNull(alert.foldedInto()));
        }
        return foldedByRoot;
    }

    private String tableName(Alert alert) {
        return context.monitorIndex().tableOf(alert).map(Graph.Node::toString).orElse("");
    }
}
