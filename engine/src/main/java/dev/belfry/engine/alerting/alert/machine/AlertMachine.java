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
import dev.belfry.engine.support.Lists;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.pagerduty.IncidentStatus;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.text.Globs;
import java.time.Instant;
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

    private final OpenDrafts drafts;
    private final OwnAlerts ownAlerts;

    public AlertMachine(Surroundings surroundings, MonitorIndex monitorIndex, AlertState alertState, Instant now) {
        this.context = new StepContext(surroundings, monitorIndex, alertState, now, new Effects(), new HashMap<>());
        this.drafts = new OpenDrafts(context);
        this.ownAlerts = new OwnAlerts(context, drafts);
    }

    /** Takes in what one call of the evaluator gave. Recording the same instant twice changes nothing. */
    public void record(List<Evaluation> evaluations) {
        var recorder = new EvaluationRecorder(context, drafts);
        List<List<Evaluation>> rounds = recorder.rounds(evaluations);
        for (int i = 0; i < rounds.size(); i++) {
            if (i > 0) {
                settle();
            }
            Lists.grouped(rounds.get(i), evaluation -> evaluation.monitor().source())
                    .forEach(recorder::record);
        }
    }

    /** Opens only the {@link FloodStart} of these evaluations. They must still be recorded, in another step. */
    public void startFlood(List<Evaluation> evaluations) {
        for (FloodStart.Part part : FloodStart.firstOf(evaluations, context, drafts)) {
            Monitor monitor = part.judged().monitor();
            drafts.transitions(monitor.id(), part.judged().at()).openOnly(part.verdicts());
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
                .flatMap(name -> toldOrNamed(selector, drafts.of(name).toAlerts()))
                .filter(alert -> alert.firing() && (note != null || !alert.acknowledged()))
                .filter(alert -> selector.matches(alert, context.monitorIndex()))
                .toList();
        acknowledge(chosen, by, "", note);
        return chosen;
    }

    /** @param where such as " in Slack", or empty */
    public void acknowledge(List<Alert> alerts, String by, String where, @Nullable String note) {
        alerts.forEach(
                alert -> drafts.transitions(alert.monitor(), context.now()).acknowledge(alert, by, where, note));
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
            new RecipientIncidents(context, new LineageText(context, drafts::allAlerts), open.to())
                    .send(open, Notification.Event.UPDATE, mentions, false);
        }
        return open != null;
    }

    /** Adds a line to the timeline, for what changes no alert. */
    public void log(TimelineEntry entry) {
        context.effects().timeline().add(entry);
    }

    private void acceptObserved(List<Alert> acknowledged) {
        for (Alert alert : acknowledged) {
            StoredMemory storedMemory = context.memory(alert.monitor());
            if (storedMemory != null) {
                context.alertState().memories().put(alert.monitor(), storedMemory.acceptingObserved());
            }
        }
    }

    private static Stream<Alert> toldOrNamed(Selector selector, MonitorAlerts open) {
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
            context.log(alert, TimelineEntry.Kind.EXPLAINED, context.config().scrub(explanation.text()));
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
        context.log(
                then, TimelineEntry.Kind.REMEDY, attempt.action() + (failure == null ? " ran" : " failed: " + failure));
        Alert alert = draft.alertsOf(then.monitor()).get(then.key());
        if (failure != null && alert != null && alert.since().equals(then.since())) {
            Alert.Hold hold = alert.hold();
            draft.put(alert.with(new Alert.Hold(hold.mute(), hold.attempts(), true, null, hold.fold())));
        }
    }

    /** Closes and forgets the monitors that are no longer in force, except the renamed and those that only seem gone. */
    public void retireAbsent(BiPredicate<MonitorId, Run> spared) {
        new Renames(context, drafts).follow();
        Set<String> sources = new TreeSet<>();
        context.alertState().runs().all().forEach((id, run) -> {
            if (context.monitor(id) == null && !spared.test(id, run)) {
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
                drafts.transitions(Fault.SOURCE_DOWN.on(source), context.now())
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
        MonitorAlerts open = drafts.alertsOf(name);
        context.alertState().alertsByMonitor().put(name, new MonitorAlerts(open.alerts(), open.incidents(), null));
    }

    /** Reviews all alerts, because the rules or the configuration have changed. */
    public void reviewAll() {
        context.alertState().alertsByMonitor().all().keySet().forEach(this::review);
    }

    public Effects finish() {
        settle();
        return context.effects();
    }

    /** Every breach is in before any is announced, so that a parent and its child cannot race. */
    private void settle() {
        List<MonitorAlertsDraft> parentsFirst = drafts.withDependents();
        if (drafts.all().isEmpty()) {
            return;
        }
        var confirmation = new Confirmation(context);
        new Suppression(context, confirmation, drafts).review(parentsFirst);
        drafts.nameWhatWasKeptBack();
        var lineageText = new LineageText(context, drafts::allAlerts);
        drafts.all().forEach(draft -> new NotificationPlanner(context, confirmation, lineageText, draft).announce());
        drafts.store();
    }

    private Stream<String> alertsOfMonitors(Selector selector) {
        return context.alertState().alertsByMonitor().all().keySet().stream()
                .filter(name -> Globs.matches(selector.monitor(), name));
    }
}
