package dev.belfry.engine.alerting.alert.mute;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fold;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Mute;
import dev.belfry.engine.alerting.alert.Policy;
import dev.belfry.engine.alerting.alert.notice.LineageText;
import dev.belfry.engine.alerting.alert.state.CatchUp;
import dev.belfry.engine.alerting.alert.step.Confirmation;
import dev.belfry.engine.alerting.alert.step.MonitorAlertsDraft;
import dev.belfry.engine.alerting.alert.step.OpenDrafts;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parent that lineage gives an alert, as {@link Dependencies} does for {@code depends_on}. Nobody asked for
 * this mute, so the parent, called the root, must itself have paged, and its notifications must name the alert. Made
 * for one step.
 */
final class Folding {
    /** How soon an alert that its root's notification had no room for tries the next. */
    private static final Duration NEXT_UPDATE = Duration.ofSeconds(1);

    private final StepContext context;
    private final OpenDrafts drafts;
    private final Parents parents;
    private final Roots roots;
    private final UpstreamChecks upstreamChecks;
    private final Map<String, FoldCandidates> candidates = new HashMap<>();
    private @Nullable Set<String> inTrouble;

    Folding(StepContext context, OpenDrafts drafts, Confirmation confirmation, Parents parents) {
        this.context = context;
        this.drafts = drafts;
        this.parents = parents;
        this.roots = new Roots(context, parents, drafts::alertsOf);
        this.upstreamChecks = new UpstreamChecks(context, confirmation);
    }

    /**
     * What lineage holds this firing alert back for, if anything.
     *
     * @param reviewed gives another alert with this step's mute; null while that depends on this one
     */
    Optional<Alert.Hold> hold(Alert alert, Policy policy, Function<Alert, @Nullable Alert> reviewed) {
        MonitorIndex monitors = context.monitorIndex();
        Lineage lineage = monitors.lineage(alert.monitor().source());
        Graph.Node table = lineage != null && monitors.folds(alert)
                ? monitors.tableOf(alert).orElse(null)
                : null;
        Fold fold = foldOf(alert);
        boolean paged =
                fold == null && table != null && !roots.incidentsOf(alert).isEmpty();
        if (lineage == null || table == null || paged || alert.acknowledged()) {
            return Optional.empty();
        }
        return new Decision(alert, policy, lineage, table, fold, reviewed).hold();
    }

    /** Lets an alert page. Whoever was told that it was folded is then told again. */
    Alert release(Alert alert) {
        Fold fold = foldOf(alert);
        Alert released =
                alert.hold().fold() == null ? alert : alert.with(alert.hold().with((Fold) null));
        return fold == null || alert.acknowledged() || roots.incidentsOf(alert).isEmpty()
                ? released
                : released.with(alert.page().next(alert.page().raisedAt(), true));
    }

    /** Call it once every alert has been reviewed. */
    void finish(Iterable<MonitorAlertsDraft> changed) {
        context.effects().rechecks().addAll(upstreamChecks.wanted());
        changed.forEach(draft -> draft.closed().forEach(id -> changeCatchUp(id, past -> past.end(context.now()))));
    }

    private static @Nullable Fold foldOf(Alert alert) {
        Fold fold = alert.hold().fold();
        return fold != null && fold.page() == alert.page().number() ? fold : null;
    }

    private void changeCatchUp(String alertId, UnaryOperator<CatchUp> change) {
        CatchUp before = context.alertState().catchUps().get(alertId);
        if (before != null) {
            context.alertState().catchUps().put(alertId, change.apply(before));
        }
    }

    /** The ids of all alerts that have not recovered, also of those that lineage no longer has. */
    private Set<String> inTrouble() {
        if (inTrouble == null) {
            inTrouble =
                    drafts.allAlerts().filter(Alert::isTrouble).map(Alert::id).collect(Collectors.toSet());
        }
        return inTrouble;
    }

    /** For one alert. */
    private final class Decision {
        private final Alert alert;
        private final Policy policy;
        private final Lineage lineage;
        private final Graph.Node table;
        private final @Nullable Fold fold;
        private final Function<Alert, @Nullable Alert> reviewed;
        private final FoldCandidates firing;
        /** In whole milliseconds, as the times of runs and notifications are stored. */
        private final Instant now = context.now().truncatedTo(ChronoUnit.MILLIS);
        /** When to look again at an alert upstream that may be about to page. */
        private @Nullable Instant undecidedUntil;

        private boolean upstreamCatchesUp;

        Decision(
                Alert alert,
                Policy policy,
                Lineage lineage,
                Graph.Node table,
                @Nullable Fold fold,
                Function<Alert, @Nullable Alert> reviewed) {
            this.alert = alert;
            this.policy = policy;
            this.lineage = lineage;
            this.table = table;
            this.fold = fold;
            this.reviewed = reviewed;
            this.firing = candidates.computeIfAbsent(
                    alert.monitor().source(),
                    source -> new FoldCandidates(source, lineage.graph(), context.monitorIndex(), drafts));
        }

        Optional<Alert.Hold> hold() {
            return intoPresentRoot()
                    .or(this::intoNewRoot)
                    .or(this::catchingUp)
                    .or(() -> Optional.ofNullable(undecidedUntil).map(until -> waiting(until, fold)))
                    .or(this::lookingUpstream);
        }

        private @Nullable Alert presentRoot() {
            Alert root = firing.rootOf(fold);
            return root != null && fold != null && fold.isInto(root) ? root : null;
        }

        /** It stays where it was named, also when an alert further upstream has opened since. */
        private Optional<Alert.Hold> intoPresentRoot() {
            Alert root = presentRoot();
            Graph.Node above =
                    root == null ? null : context.monitorIndex().tableOf(root).orElse(null);
            return root != null && above != null && firing.byTable().isUpstream(above, table)
                    ? into(root, above, fold)
                    : Optional.empty();
        }

        private Optional<Alert.Hold> intoNewRoot() {
            Alert tried = presentRoot();
            for (Iterator<Graph.Node> tables =
                            firing.byTable().tablesUpstreamOf(table).iterator();
                    tables.hasNext(); ) {
                Graph.Node above = tables.next();
                for (Alert root : firing.byTable().agreeingWith(alert, above)) {
                    Optional<Alert.Hold> hold =
                            tried != null && tried.id().equals(root.id()) ? Optional.empty() : into(root, above, null);
                    if (hold.isPresent()) {
                        return hold;
                    }
                }
            }
            return Optional.empty();
        }

        /** @param present null if the alert is not folded into this root yet */
        private Optional<Alert.Hold> into(Alert candidate, Graph.Node above, @Nullable Fold present) {
            Alert root = candidate.last().isCurrent() && !alert.severity().exceeds(candidate.severity())
                    ? reviewed.apply(candidate)
                    : null;
            if (root == null) {
                return Optional.empty();
            }
            Mute ofRoot = root.hold().mute();
            if (ofRoot != null) {
                if (ofRoot.isBrief() && roots.wouldCover(root, alert, policy)) {
                    upstreamCatchesUp = true;
                    undecidedUntil = ofRoot.kind() == Mute.Kind.WAITING ? ofRoot.until() : undecidedUntil;
                }
                return Optional.empty();
            }
            Fold next = present != null
                    ? present
                    : new Fold(Fold.Stage.NAMING, root.id(), alert.page().number(), now);
            Roots.Naming naming =
                    roots.naming(root, alert, policy, next, present == null).orElse(null);
            if (naming == null) {
                return Optional.empty();
            }
            Instant newVerdictBy = present == null ? parents.awaitedVerdict(root, alert) : null;
            if (newVerdictBy != null) {
                undecidedUntil = newVerdictBy;
                return Optional.empty();
            }
            if (present == null && !firing.roomOf(root).fits(table.toString())) {
                undecidedUntil = now.plus(NEXT_UPDATE);
                return Optional.empty();
            }
            String reason = "folded into " + LineageText.nameOf(context, root, above, alert) + ", upstream";
            Optional<Mute> mute =
                    parents.mute(new Parents.Known(root, naming.until()), alert, Mute.Kind.FOLDED, reason);
            if (mute.isPresent() && present == null) {
                firing.roomOf(root).take(table.toString());
                drafts.of(root.monitor().name()).put(root.with(root.page().changed()));
                changeCatchUp(alert.id(), CatchUp::abandon);
            }
            return mute.map(folded ->
                    alert.hold().with(folded, alert.hold().confirmAt()).with(naming.arrived() ? next.named() : next));
        }

        /** A table cannot catch up before those that it is built on have. */
        private Optional<Alert.Hold> catchingUp() {
            Mute was = alert.hold().mute();
            boolean begins = alert.foldedInto() != null && !inTrouble().contains(alert.foldedInto());
            Monitor monitor = context.monitor(alert.monitor());
            if (fold == null || was == null || monitor == null || !(begins || was.kind() == Mute.Kind.CATCHING_UP)) {
                return Optional.empty();
            }
            CatchUp usual =
                    Objects.requireNonNullElse(context.alertState().catchUps().get(alert.id()), CatchUp.UNKNOWN);
            Fold next = begins ? new Fold(Fold.Stage.CATCHING_UP, fold.root(), fold.page(), now) : fold;
            if (begins) {
                context.alertState().catchUps().put(alert.id(), usual.begin(now));
                if (!drafts.of(monitor.name()).wasJudged(monitor.id())) {
                    context.effects().rechecks().add(monitor.id());
                }
            }
            Instant due = begins || upstreamCatchesUp || was.until() == null
                    ? usual.dueFrom(now, monitor.schedule())
                    : was.until();
            Instant until = Collections.min(List.of(due, next.since().plus(CatchUp.LONGEST)));
            if (!now.isBefore(until) || now.isBefore(next.since())) {
                return Optional.empty();
            }
            var mute = new Mute(
                    Mute.Kind.CATCHING_UP, "the alert upstream has resolved, and it has time to catch up", until);
            return Optional.of(alert.hold().with(mute, alert.hold().confirmAt()).with(next));
        }

        /**
         * Waits for the tables upstream only once for each page. An alert that was released before is already waiting
         * for a verdict or a remedy.
         */
        private Optional<Alert.Hold> lookingUpstream() {
            boolean isNew = fold == null
                    && alert.hold().confirmAt() == null
                    && alert.hold().attempts() == 0
                    && now.isBefore(alert.page().raisedAt().plus(StepContext.PATIENCE));
            Fold looking =
                    isNew ? new Fold(Fold.Stage.LOOKING, null, alert.page().number(), now) : fold;
            return looking == null
                            || looking.stage() != Fold.Stage.LOOKING
                            || !alert.last().isCurrent()
                    ? Optional.empty()
                    : upstreamChecks
                            .await(alert, lineage, table, looking.since())
                            .map(until -> waiting(until, looking));
        }

        /** If this wait follows another mute, the breach must still be seen again afterwards. */
        private Alert.Hold waiting(Instant until, @Nullable Fold next) {
            Alert.Hold hold = alert.hold();
            boolean wasMuted = hold.mute() != null && !alert.isMutedBy(Mute.Kind.WAITING);
            var mute = new Mute(Mute.Kind.WAITING, "waiting for the results of the tables upstream", until);
            return hold.with(mute, hold.confirmAt() == null && wasMuted ? now : hold.confirmAt())
                    .with(next);
        }
    }
}
