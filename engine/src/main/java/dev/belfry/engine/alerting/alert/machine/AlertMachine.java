package dev.belfry.engine.alerting.alert.machine;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.mute.Suppression;
import dev.belfry.engine.alerting.alert.notice.LineageText;
import dev.belfry.engine.alerting.alert.notice.NotificationPlanner;
import dev.belfry.engine.alerting.alert.notice.RecipientIncidents;
import dev.belfry.engine.alerting.alert.notice.Replies;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.alert.state.Explained;
import dev.belfry.engine.alerting.alert.state.StoredMemory;
import dev.belfry.engine.alerting.alert.step.Confirmation;
import dev.belfry.engine.alerting.alert.step.Mention;
import dev.belfry.engine.alerting.alert.step.MonitorAlertsDraft;
import dev.belfry.engine.alerting.alert.step.OpenDrafts;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.alerting.alert.step.Surroundings;
import dev.belfry.engine.querying.explain.BreachingKey;
import dev.belfry.engine.querying.explain.Explainer;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Lists;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.pagerduty.IncidentStatus;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.text.Globs;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of the alert logic, at one instant. Tell it what has happened, then {@link #finish}: the state holds the
 * new state as a draft, and the effects say who must be told. The daemon, rule tests and backtests all go through it.
 */
public final class AlertMachine {
    private final StepContext context;
    private final Effects effects = new Effects();
    private final OpenDrafts drafts;
    private final OwnAlerts ownAlerts;

    public AlertMachine(Surroundings surroundings, MonitorIndex monitorIndex, AlertState alertState, Instant now) {
        this.context = new StepContext(surroundings, monitorIndex, alertState, now, new HashMap<>());
        this.drafts = new OpenDrafts(context, effects);
        this.ownAlerts = new OwnAlerts(context, drafts);
    }

    /** Takes in what one call of the evaluator gave. Recording the same instant twice changes nothing. */
    public void record(List<Evaluation> evaluations) {
        var runs = new RunRecorder(context, effects);
        List<List<Evaluation>> rounds = rounds(evaluations, runs);
        for (int i = 0; i < rounds.size(); i++) {
            if (i > 0) {
                settle();
            }
            Lists.grouped(rounds.get(i), evaluation -> evaluation.monitor().source())
                    .forEach((source, ofSource) -> record(source, ofSource, runs));
        }
    }

    /** Opens only the {@link FloodStart} of these evaluations. They must still be recorded, in another step. */
    public void startFlood(List<Evaluation> evaluations) {
        for (FloodStart.Part part : FloodStart.firstOf(evaluations, context, drafts)) {
            Monitor monitor = part.judged().monitor();
            drafts.breaches(monitor.id(), part.judged().at()).openOnly(part.verdicts());
            if (part.following() > 0) {
                context.keysToFollow().put(monitor.name(), part.following());
            }
        }
    }

    /**
     * Sets all that is wrong of one kind. A key that is not listed is over.
     *
     * @param source empty for a fault that belongs to no source
     */
    public void report(Fault fault, String source, Map<Key, Fault.Finding> findings) {
        ownAlerts.report(fault, source, findings, context.now());
    }

    /** Acknowledges what someone was told of, and an alert that the selector names in full.
     *
     * @return the firing alerts that were not acknowledged before */
    public List<Alert> acknowledge(Selector selector, String by) {
        return acknowledge(selector, by, null);
    }

    /** With a note, it also takes the alerts that were acknowledged before, so that the note is not lost. */
    public List<Alert> acknowledge(Selector selector, String by, @Nullable String note) {
        List<Alert> chosen = alertsOfMonitors(selector)
                .flatMap(name -> knownTo(selector, drafts.of(name).toAlerts()))
                .filter(alert -> alert.firing() && (note != null || !alert.acknowledged()))
                .filter(alert -> selector.matches(alert, context.monitorIndex()))
                .toList();
        acknowledge(chosen, by, "", note);
        return chosen;
    }

    /** @param where such as " in Slack", or empty */
    public void acknowledge(List<Alert> alerts, String by, String where, @Nullable String note) {
        alerts.forEach(alert -> drafts.breaches(alert.monitor(), context.now()).acknowledge(alert, by, where, note));
        acceptObserved(alerts);
    }

    /** Takes in what PagerDuty says of an incident, and returns the alerts that this acknowledged. */
    public List<Alert> hear(String monitor, String incident, IncidentStatus status) {
        List<Alert> acknowledged = new Replies(context, drafts.of(monitor)).hear(incident, status);
        acceptObserved(acknowledged);
        return acknowledged;
    }

    /** The open alerts whose latest state an incident's recipient has been sent. */
    public List<Alert> toldIn(String monitor, String incident) {
        MonitorAlertsDraft draft = drafts.of(monitor);
        return draft.incident(incident).stream()
                .flatMap(open -> draft.alerts().stream().filter(open::isUpToDateOn))
                .toList();
    }

    /** Tells an incident's recipient what someone did to it. False if it is over. */
    public boolean remark(String monitor, String incident, String words) {
        MonitorAlertsDraft draft = drafts.of(monitor);
        Incident open = draft.incident(incident).orElse(null);
        if (open != null) {
            List<Mention> mentions = draft.alerts().stream()
                    .filter(alert -> open.members().containsKey(alert.id()))
                    .map(alert -> Mention.remarked(alert, words))
                    .toList();
            new RecipientIncidents(context, new LineageText(context, drafts::allAlerts), effects, open.to())
                    .send(open, Notification.Event.UPDATE, mentions);
        }
        return open != null;
    }

    /** Adds a line to the timeline, for what changes no alert. */
    public void log(TimelineEntry entry) {
        effects.timeline().add(entry);
    }

    private void acceptObserved(List<Alert> acknowledged) {
        for (Alert alert : acknowledged) {
            StoredMemory storedMemory = context.alertState().memories().get(alert.monitor());
            if (storedMemory != null) {
                context.alertState().memories().put(alert.monitor(), storedMemory.acceptingObserved());
            }
        }
    }

    private static Stream<Alert> knownTo(Selector selector, MonitorAlerts open) {
        Map<String, List<Incident>> incidents = open.incidentsByAlert();
        return open.alerts().stream()
                .filter(alert -> selector.names(alert)
                        || incidents.getOrDefault(alert.id(), List.of()).stream()
                                .anyMatch(incident -> incident.isUpToDateOn(alert)));
    }

    /** Closes the alerts of retired keys, and gives those that it closed. The selector must say which keys. */
    public List<Alert> forget(Selector selector, String by) {
        List<Alert> chosen = alertsOfMonitors(selector)
                .flatMap(name -> drafts.of(name).alerts().stream())
                .filter(alert -> !selector.key().isEmpty() || selector.names(alert))
                .filter(alert -> selector.matches(alert, context.monitorIndex()))
                .toList();
        return new ForgottenKeys(context, drafts).forget(chosen, by);
    }

    /** Call it once the breach is recorded. Those who have been paged for it already get an update. */
    public void explain(Explainer.Explanation explanation) {
        BreachingKey breach = explanation.breach();
        MonitorAlertsDraft draft = drafts.of(breach.monitor().name());
        Alert alert = draft.alertsOf(breach.monitor().id()).get(breach.verdict().key());
        var explained = new Explained(explanation.text(), breach.at());
        if (alert != null && explained.isAbout(alert)) {
            draft.log(
                    context.now(),
                    alert,
                    TimelineEntry.Kind.EXPLAINED,
                    context.config().scrub(explanation.text()));
            if (!explanation.failed()) {
                context.alertState().explanations().put(alert.id(), explained);
                draft.markNews(alert);
            }
        }
    }

    /** Adds a silence, or changes the times of the one with its id. */
    public void silence(Silence silence) {
        context.alertState().silences().put(silence.id(), silence);
        alertsOfMonitors(silence.selector()).forEach(this::review);
        // Its alerts are muted together with the monitors that they are about.
        review(Fault.MONITOR_BROKEN.monitorName());
    }

    /** @param failure why the action failed, which sends the page at once; null if it ran */
    public void attemptEnded(Effects.Attempt attempt, @Nullable String failure) {
        Alert then = attempt.alert();
        MonitorAlertsDraft draft = drafts.of(then.monitor().name());
        draft.log(
                context.now(),
                then,
                TimelineEntry.Kind.REMEDY,
                attempt.action() + (failure == null ? " ran" : " failed: " + failure));
        Alert alert = draft.alertsOf(then.monitor()).get(then.key());
        if (failure != null && alert != null && alert.since().equals(then.since())) {
            draft.put(alert.with(new Alert.Hold(
                    alert.hold().mute(),
                    alert.hold().attempts(),
                    true,
                    null,
                    alert.hold().fold())));
        }
    }

    /** Closes and forgets the monitors that are no longer in force, except the renamed and those that only seem gone. */
    public void retireAbsent(BiPredicate<MonitorId, Run> spared) {
        new Renames(context, drafts).follow();
        Set<String> sources = new TreeSet<>();
        context.alertState().runs().all().forEach((id, run) -> {
            if (context.monitorIndex().get(id) == null && !spared.test(id, run)) {
                MonitorAlertsDraft draft = drafts.of(id.name());
                String reason = context.monitorIndex().named(id.name()).isEmpty()
                        ? "the monitor was removed"
                        : "it is no longer monitored";
                List.copyOf(draft.alertsOf(id).values()).forEach(alert -> draft.close(alert, context.now(), reason));
                context.alertState().runs().remove(id);
                context.alertState().memories().remove(id);
                sources.add(id.source());
            }
        });
        for (String source : sources) {
            ownAlerts.reportBroken(source, context.now());
            if (context.monitorIndex().on(source).isEmpty()) {
                drafts.breaches(Fault.SOURCE_DOWN.on(source), context.now())
                        .observe(List.of(), "no monitor reads " + source + " any more");
            }
        }
    }

    /** Reviews one monitor's alerts, because one of their timers has run out. */
    public void review(String name) {
        drafts.of(name);
    }

    /** Clears the timers of a monitor whose alerts cannot be reviewed. Its next evaluation sets them again. */
    public void stopTimers(String name) {
        MonitorAlerts monitorAlerts = drafts.monitorAlerts(name);
        context.alertState()
                .alertsByMonitor()
                .put(name, new MonitorAlerts(monitorAlerts.alerts(), monitorAlerts.incidents(), null));
    }

    /** Reviews all alerts, because the rules or the configuration have changed. */
    public void reviewAll() {
        context.alertState().alertsByMonitor().all().keySet().forEach(this::review);
    }

    public Effects finish() {
        settle();
        return effects;
    }

    /** Every breach is in before any is announced, so that a parent and its child cannot race. */
    private void settle() {
        List<MonitorAlertsDraft> parentsFirst = drafts.withDependents();
        if (drafts.all().isEmpty()) {
            return;
        }
        var confirmation = new Confirmation(context, effects);
        new Suppression(context, confirmation, drafts).review(parentsFirst, effects);
        drafts.nameWhatWasKeptBack();
        var lineageText = new LineageText(context, drafts::allAlerts);
        drafts.all().forEach(draft -> new NotificationPlanner(context, confirmation, lineageText, draft).announce());
        drafts.store();
    }

    private Stream<String> alertsOfMonitors(Selector selector) {
        return context.alertState().alertsByMonitor().all().keySet().stream()
                .filter(name -> Globs.matches(selector.monitor(), name));
    }

    /** A monitor that caught up on skipped periods has several evaluations. Its last joins everyone else's. */
    private List<List<Evaluation>> rounds(List<Evaluation> evaluations, RunRecorder runs) {
        Map<MonitorId, List<Evaluation>> byMonitor =
                Lists.grouped(evaluations, evaluation -> evaluation.monitor().id());
        byMonitor
                .entrySet()
                .removeIf(own -> context.monitorIndex().get(own.getKey()) == null
                        || runs.isRepeat(own.getValue().get(own.getValue().size() - 1)));
        List<List<Evaluation>> rounds = new ArrayList<>();
        for (List<Evaluation> own : byMonitor.values()) {
            while (rounds.size() < own.size()) {
                rounds.add(0, new ArrayList<>());
            }
            for (int i = 0; i < own.size(); i++) {
                rounds.get(rounds.size() - own.size() + i).add(own.get(i));
            }
        }
        return rounds;
    }

    private void record(String source, List<Evaluation> evaluations, RunRecorder runs) {
        Set<RunRecorder.Change> changes = EnumSet.noneOf(RunRecorder.Change.class);
        for (Evaluation evaluation : evaluations) {
            Monitor monitor = evaluation.monitor();
            drafts.markEvaluated(monitor.name());
            if (evaluation instanceof Evaluation.Judged judged) {
                observe(new ForgottenKeys(context, drafts).without(judged));
            } else if (drafts.isOpen(monitor.name())) {
                drafts.breaches(monitor.id(), evaluation.at()).observeNothing();
            }
            changes.add(runs.record(evaluation));
        }
        Instant at = evaluations.get(0).at();
        ownAlerts.reportSource(source, changes, runs, at);

        if (!changes.equals(Set.of(RunRecorder.Change.NONE))) {
            ownAlerts.reportBroken(source, at);
        }
    }

    private void observe(Evaluation.Judged judged) {
        Monitor monitor = judged.monitor();
        if (drafts.isOpen(monitor.name()) || anyAlerts(judged)) {
            drafts.of(monitor.name()).markJudged(monitor.id());
            drafts.breaches(monitor.id(), judged.at()).observe(asAlertsTakeThem(judged), unlisted(judged));
        }
    }

    /** After an edit, a key without a verdict has not recovered: the monitor has stopped looking at it. */
    private String unlisted(Evaluation.Judged judged) {
        StoredMemory before =
                context.alertState().memories().get(judged.monitor().id());
        return before == null || before.isFor(judged.monitor())
                ? judged.unlisted()
                : "the monitor was edited, and no longer finds this";
    }

    private static List<Verdict> asAlertsTakeThem(Evaluation.Judged judged) {
        return judged.monitor().noData() != Monitor.NoData.OK
                ? judged.verdicts()
                : judged.verdicts().stream()
                        .map(verdict -> verdict.status() != Verdict.Status.NO_DATA
                                ? verdict
                                : new Verdict(verdict.key(), Verdict.Status.OK, null, null, verdict.evidence()))
                        .toList();
    }

    private static boolean anyAlerts(Evaluation.Judged judged) {
        return judged.verdicts().stream().anyMatch(verdict -> verdict.severity() != null);
    }
}
