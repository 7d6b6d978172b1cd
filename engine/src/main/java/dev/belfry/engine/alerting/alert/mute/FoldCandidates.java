package dev.belfry.engine.alerting.alert.mute;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fold;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.notice.FoldedList;
import dev.belfry.engine.alerting.alert.step.OpenDrafts;
import dev.belfry.engine.alerting.alert.step.TableAlerts;
import dev.belfry.engine.querying.lineage.Graph;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The firing alerts about lateness or volume on one source, as they were before this step's mutes. */
final class FoldCandidates {
    private final MonitorIndex monitors;
    private final Map<String, Alert> byId;
    private final TableAlerts byTable;
    private final Map<String, FoldedList.Room> rooms = new HashMap<>();

    FoldCandidates(String source, Graph graph, MonitorIndex monitors, OpenDrafts drafts) {
        List<Alert> firing = monitors.foldingNamesOn(source).stream()
                .flatMap(name -> drafts.alertsOf(name).alerts().stream())
                .filter(alert -> alert.monitor().source().equals(source) && alert.firing() && monitors.folds(alert))
                .toList();
        this.monitors = monitors;
        this.byId = firing.stream().collect(Collectors.toMap(Alert::id, alert -> alert));
        this.byTable = new TableAlerts(graph, monitors, firing.stream());
    }

    TableAlerts byTable() {
        return byTable;
    }

    /** Null unless the fold is into one of these alerts. */
    @Nullable
    Alert rootOf(@Nullable Fold fold) {
        return fold == null || fold.root() == null ? null : byId.get(fold.root());
    }

    /**
     * What the next notification of the root's monitor can still name. It may replace one that is still queued, so it
     * must also name the alerts of that one.
     */
    FoldedList.Room roomOf(Alert root) {
        return rooms.computeIfAbsent(root.monitor().name(), name -> {
            var room = new FoldedList.Room();
            for (Alert other : byId.values()) {
                Fold fold = other.hold().fold();
                Alert into = fold != null && fold.stage() == Fold.Stage.NAMING ? rootOf(fold) : null;
                if (into != null && into.monitor().name().equals(name)) {
                    monitors.tableOf(other).ifPresent(table -> room.take(table.toString()));
                }
            }
            return room;
        });
    }
}
