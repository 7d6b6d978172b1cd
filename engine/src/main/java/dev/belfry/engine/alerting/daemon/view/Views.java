package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.ReviewTally;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.history.AuditEntry;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.alerting.store.outbox.Backlog;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.engine.querying.report.Review;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Answers one caller's questions about a running engine, from what that caller may see. */
public final class Views {
    private static final int MOST_SILENCES = 10;

    private final Engine engine;
    private final Caller caller;
    private final Store store;

    private Views(Engine engine, Caller caller) {
        this.engine = engine;
        this.caller = caller;
        this.store = engine.store();
    }

    public static Views of(Engine engine, Caller caller) {
        return new Views(engine, caller);
    }

    /** As the rules stand now. */
    public Visibility visibility() {
        return engine.visibility(caller);
    }

    public MonitorIndex monitors() {
        return visibility().monitors();
    }

    /** @param named some of {@link #monitors()} that share a name */
    public MonitorView summary(List<Monitor> named) {
        return MonitorView.of(engine.alertState(), named);
    }

    /** The text in force of a file in the rules folder. */
    public Optional<String> ruleFile(String file) {
        return Optional.ofNullable(store.state().rules().texts().get(file))
                .filter(text -> visibility().seesFile(file));
    }

    /** What keeps the present version of a rule file out of force. */
    public List<String> mistakesIn(String file) {
        return visibility().seesFile(file)
                ? store.state().rules().errors().getOrDefault(file, "").lines().toList()
                : List.of();
    }

    /** When the monitor's table was last read, if its last verdicts came from a change token that had not moved. */
    Optional<Instant> unchangedSince(MonitorView monitor) {
        return Optional.ofNullable(monitor.ranAt())
                .flatMap(at -> engine.changeTokens().reliedOn(monitor.first(), at));
    }

    public CoverageView coverage() {
        Visibility visible = visibility();
        return new CoverageView(visible.monitors(), visible.readableSources(), store);
    }

    public Status status() {
        return Status.of(visibility(), store.state(), backlogs());
    }

    public List<TeamView> teams() {
        MonitorIndex monitors = monitors();
        return visibility().teams().stream()
                .map(team -> TeamView.of(team, monitors, engine.budgets()))
                .toList();
    }

    /** Leaves out the destinations, and so needs no database. */
    public Status statusInMemory() {
        return Status.of(visibility(), store.state(), List.of());
    }

    /** What each destination is owed of the caller's notifications. */
    public List<Backlog> backlogs() {
        if (caller.seesAll()) {
            return engine.sender().health();
        }
        Map<String, Backlog> backlogs = new TreeMap<>();
        visibility().destinations().forEach(name -> backlogs.put(name, new Backlog(name, 0, null, 0, null, null)));
        outbox().backlogs().forEach(backlog -> backlogs.put(backlog.destination(), backlog));
        return List.copyOf(backlogs.values());
    }

    /** @param monitor a name or a glob */
    public OpenAlerts open(String monitor) {
        return OpenAlerts.of(visibility(), store, monitor);
    }

    /** The most pressing first. */
    public List<AlertView> alerts(Selector selector) {
        MonitorIndex monitors = monitors();
        return open(selector.monitor())
                .where(open -> selector.matches(open.alert(), monitors))
                .views();
    }

    /** Those in force or yet to start, the first to end first. */
    public List<Silence> silences() {
        Instant now = engine.now();
        return engine.alertState().silences().committed().values().stream()
                .filter(silence -> silence.until().isAfter(now))
                .filter(visibility()::sees)
                .sorted(Comparator.comparing(Silence::until))
                .toList();
    }

    /** The first few of {@link #silences()} that cover this key of the monitor; for an empty key, all of it. */
    public List<Silence> silences(MonitorId monitor, Key key) {
        MonitorIndex monitors = monitors();
        return silences().stream()
                .filter(silence -> silence.selector().matches(monitor, key, monitors))
                .limit(MOST_SILENCES)
                .toList();
    }

    /** @param team null for all that the caller sees */
    public Review review(@Nullable String team, Instant from, Instant to, ZoneId zone) {
        return ReviewTally.of(store.firings(), visibility(), team, from, to, zone);
    }

    /** The monitor's firings that have a mark, newest first. */
    public List<Firing> marks(String monitor) {
        Visibility visible = visibility();
        return store.firings().marked(monitor).stream()
                .filter(firing -> visible.sees(firing.monitor(), firing.source(), firing.key()))
                .toList();
    }

    /** Who did what, newest first, as far as it matches a {@link Search} for the words. */
    public List<AuditView> audit(String words, long beforeId, int most) {

        Predicate<AuditEntry> seen = entry -> caller.seesAll() || !Collections.disjoint(entry.teams(), caller.teams());
        return store.audit().latest(beforeId, seen.and(new Search(words)::matches), most).stream()
                .map(entry -> AuditView.of(entry, caller))
                .toList();
    }

    /** Newest first. */
    public List<DeliveryView> deliveries(boolean onlyFailed, int most) {
        return deliveries(onlyFailed, Outbox.NEWEST, most);
    }

    public List<DeliveryView> deliveries(boolean onlyFailed, long beforeId, int most) {
        Outbox outbox = outbox();
        return (onlyFailed ? outbox.failed(beforeId, most) : outbox.recent(beforeId, most))
                .stream().map(DeliveryView::of).toList();
    }

    public Optional<DeliveryView> delivery(long id) {
        return outbox().find(id).map(DeliveryView::of);
    }

    /** The messages about an alert that were tried, and have not arrived. */
    public List<DeliveryView> failing(Alert alert) {
        return engine
                .alertState()
                .alertsOf(alert.monitor().name())
                .incidentsByAlert()
                .getOrDefault(alert.id(), List.of())
                .stream()
                .flatMap(incident -> outbox().ofIncident(incident.id(), 1_000).stream())
                .map(DeliveryView::of)
                .filter(DeliveryView::isFailing)
                .toList();
    }

    /** @param selector names one monitor, which may be a removed one */
    public Why why(Selector selector, int most) {
        List<Why.Moment> moments = timeline().of(selector, most);
        if (moments.isEmpty()) {
            visibility().requireKnown(selector.monitor());
        }
        List<AlertView> alerts = alerts(selector);
        return new Why(selector.monitor(), Findings.of(this, selector, alerts, engine.now()), alerts, moments);
    }

    public TimelineView timeline() {
        return new TimelineView(store, visibility());
    }

    private Outbox outbox() {
        return visibility().ownPartOf(store.outbox());
    }
}
