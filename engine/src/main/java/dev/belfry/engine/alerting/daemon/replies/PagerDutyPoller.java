package dev.belfry.engine.alerting.daemon.replies;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.alert.state.TransactionalMap;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.pagerduty.IncidentStatus;
import dev.belfry.notifiers.pagerduty.PagerDutyAccount;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Recipient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** Reads back what people did in one PagerDuty account, for all the destinations that share its API token. */
public final class PagerDutyPoller {
    /** PagerDuty is asked this long before an escalation is due, so that the escalation never waits for the answer. */
    static final Duration AHEAD_OF_ESCALATION = Duration.ofSeconds(2);

    private static final int FAILURES_WORTH_TELLING = 3;
    private static final Duration BETWEEN_PROBES = Duration.ofMinutes(15);

    private record Open(String monitor, Incident incident) {}

    private record Heard(Open open, IncidentStatus status) {}

    private interface Question {
        void ask(PagerDutyAccount.Listener listener) throws CallFailed;
    }

    private final ReplyContext context;
    private final PagerDutyAccount account;
    private final NavigableSet<String> destinations;
    private final Duration period;
    private final ReplyFaults faults;
    private final String node = UUID.randomUUID().toString();
    /** By dedup key, the escalation before which it was last asked about. */
    private Map<String, Instant> asked = Map.of();

    private Instant nextProbe = Instant.MIN;

    PagerDutyPoller(
            ReplyContext context,
            PagerDutyAccount account,
            Set<String> destinations,
            Duration period,
            ReplyFaults faults) {
        this.context = context;
        this.account = account;
        this.destinations = new TreeSet<>(destinations);
        this.period = period;
        this.faults = faults;
    }

    Duration period() {
        return period;
    }

    public void poll() {
        Map<String, Open> open = new HashMap<>();
        context.store()
                .alertState()
                .alertsByMonitor()
                .committed()
                .forEach((monitor, alerts) -> listened(alerts)
                        .forEach(incident -> open.put(incident.dedupKey(), new Open(monitor, incident))));
        if (open.isEmpty()) {
            probeWhileFailing();
        } else if (holdsTurn()) {
            hear(open, listener -> {
                if (account.poll(open.keySet(), listener)) {
                    faults.worked(destinations.first());
                }
            });
        }
    }

    /** Also asks for an escalation that is overdue, as after a restart. */
    public synchronized void askBeforeEscalations() {
        Instant soon = context.clock().instant().plus(AHEAD_OF_ESCALATION);
        Map<String, Open> open = new HashMap<>();
        Map<String, Instant> due = new HashMap<>();
        context.store().alertState().alertsByMonitor().committed().forEach((monitor, alerts) -> {
            Map<String, Instant> escalating = alerts.hasTimerDue(soon) ? escalatingBy(soon, alerts) : Map.of();
            for (Incident incident : escalating.isEmpty() ? List.<Incident>of() : listened(alerts)) {
                incident.members().keySet().stream()
                        .map(escalating::get)
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .ifPresent(at -> {
                            due.put(incident.dedupKey(), at);
                            if (!at.equals(asked.get(incident.dedupKey()))) {
                                open.put(incident.dedupKey(), new Open(monitor, incident));
                            }
                        });
            }
        });
        asked = due;
        if (!open.isEmpty()) {
            hear(open, listener -> account.askBeforeEscalation(open.keySet(), listener));
        }
    }

    /** By alert id, the escalations that are due by then and have not gone out. */
    private static Map<String, Instant> escalatingBy(Instant time, MonitorAlerts open) {
        Map<String, List<Incident>> incidents = open.incidentsByAlert();
        Map<String, Instant> due = new HashMap<>();
        for (Alert alert : open.alerts()) {
            Lifecycle.Escalation escalation = alert.page().escalation();
            Instant at = alert.page().escalatesAt();
            if (escalation != null && at != null && !at.isAfter(time) && !alert.acknowledged()) {
                List<Recipient> told = incidents.getOrDefault(alert.id(), List.of()).stream()
                        .filter(incident -> incident.carries(alert))
                        .map(Incident::to)
                        .toList();
                if (!told.containsAll(escalation.who())) {
                    due.put(alert.id(), at);
                }
            }
        }
        return due;
    }

    private List<Incident> listened(MonitorAlerts alerts) {
        return alerts.incidents().stream()
                .filter(incident -> destinations.contains(incident.to().destination()) && !incident.resolvedThere())
                .toList();
    }

    /** What was heard before a request failed still counts. */
    private void hear(Map<String, Open> open, Question question) {
        List<Heard> news = new ArrayList<>();
        try {
            question.ask((key, status) -> {
                Open one = open.get(key);
                if (one != null && one.incident().isNews(status)) {
                    news.add(new Heard(one, status));
                }
            });
        } catch (CallFailed e) {
            faults.failed(destinations.first(), e, FAILURES_WORTH_TELLING);
        }
        if (!news.isEmpty()) {
            context.transactions().step(machine -> news.forEach(heard -> store(machine, heard)));
        }
    }

    private void store(AlertMachine machine, Heard heard) {
        // Whoever a team's rule pages may answer it, so PagerDuty's own rights are the ones that count.
        var caller = new Caller(Caller.Role.ADMIN, "PagerDuty", heard.status().person(), Set.of());
        context.controls()
                .apply(caller)
                .hear(machine, heard.open().monitor(), heard.open().incident().id(), heard.status());
    }

    /** With no incident to ask about, nothing else would show that the API works again. */
    private void probeWhileFailing() {
        if (faults.isOpen(destinations.first()) && !context.clock().instant().isBefore(nextProbe)) {
            nextProbe = context.clock().instant().plus(BETWEEN_PROBES);
            if (account.answers()) {
                faults.worked(destinations.first());
            }
        }
    }

    /** One node of a cluster polls, and another takes over when it has missed its turn. */
    private boolean holdsTurn() {
        if (!context.store().database().isShared()) {
            return true;
        }
        String name = "pagerduty poller " + destinations.first();
        TransactionalMap<String, String> notes = context.store().state().notes();
        return context.store().state().write(handle -> {
            Instant now = context.clock().instant();
            String[] turn = Objects.requireNonNullElse(notes.get(name), node + " " + now)
                    .split(" ", 2);
            boolean lapsed = Duration.between(Instant.parse(turn[1]), now)
                            .abs()
                            .compareTo(period.multipliedBy(2).plusSeconds(5))
                    > 0;
            if (!turn[0].equals(node) && !lapsed) {
                return false;
            }
            notes.put(name, node + " " + now);
            return true;
        });
    }
}
