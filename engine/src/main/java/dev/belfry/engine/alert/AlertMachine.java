package dev.belfry.engine.alert;

import dev.belfry.engine.support.Lists;
import dev.belfry.engine.verdict.Evaluation;
import dev.belfry.engine.verdict.Verdict;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Globs;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of the alert logic, at one instant. Tell it what has happened, then {@link #finish}: the ledger holds the
 * new state as a draft, and the effects say who must be told. The daemon, rule tests and backtests all go through it.
 */
public final class AlertMachine {
    private final Scene scene;
    private final Effects effects = new Effects();
    private final Desks desks;
    private final OwnAlerts ownAlerts;

    public AlertMachine(Config config, Roster roster, Ledger ledger, Instant now) {
        this.scene = new Scene(config, roster, ledger, now);
        this.desks = new Desks(scene, effects);
        this.ownAlerts = new OwnAlerts(scene, desks);
    }

    /** Takes in what one call of the evaluator gave. Recording the same instant twice changes nothing. */
    public void record(List<Evaluation> evaluations) {
        var runs = new Runs(scene, effects);
        List<List<Evaluation>> rounds = rounds(evaluations, runs);
        for (int i = 0; i < rounds.size(); i++) {
            if (i > 0) {
                desks.settle();
            }
            Lists.grouped(rounds.get(i), evaluation -> evaluation.monitor().source())
                    .forEach((source, ofSource) -> record(source, ofSource, runs));
        }
    }

    /** Sets all that is wrong of one kind: each key with its cause. What is not listed is over. */
    public void report(Fault fault, Map<Key, String> causes) {
        ownAlerts.report(fault, "", causes, scene.now());
    }

    /** @return the firing alerts that were not acknowledged before */
    public List<Alert> acknowledge(Selector selector, String by) {
        List<Alert> chosen = booksOf(selector)
                .flatMap(name -> desks.of(name).alerts().stream())
                .filter(alert -> alert.firing() && !alert.acknowledged())
                .filter(alert -> selector.matches(alert, scene.roster().labelsOf(alert.monitor())))
                .toList();
        for (Alert alert : chosen) {
            Policy policy = scene.policy(alert.monitor());
            desks.breaches(alert.monitor(), policy == null ? Lifecycle.DEFAULT : policy.lifecycle(), scene.now())
                    .acknowledge(alert, by);
            Recall recall = scene.ledger().recalls().get(alert.monitor());
            if (recall != null) {
                scene.ledger().recalls().put(alert.monitor(), recall.acceptingObserved());
            }
        }
        return chosen;
    }

    /** Adds a silence, or changes the times of the one with its id. */
    public void silence(Silence silence) {
        scene.ledger().silences().put(silence.id(), silence);
        booksOf(silence.selector()).forEach(this::review);
        // Its alerts are muted together with the monitors that they are about.
        review(Fault.MONITOR_BROKEN.monitorName());
    }

    /** @param failure why the action failed, which sends the page at once; null if it ran */
    public void attemptEnded(Effects.Attempt attempt, @Nullable String failure) {
        Alert then = attempt.alert();
        Desk desk = desks.of(then.monitor().name());
        desk.log(
                scene.now(),
                then,
                Entry.Kind.REMEDY,
                attempt.action() + (failure == null ? " ran" : " failed: " + failure));
        Alert alert = desk.alertsOf(then.monitor()).get(then.key());
        if (failure != null && alert != null && alert.since().equals(then.since())) {
            desk.put(alert.with(new Alert.Hold(alert.hold().mute(), alert.hold().attempts(), true, null)));
        }
    }

    /** Closes and forgets the monitors that are no longer in force, except those that may only seem to be gone. */
    public void retireAbsent(BiPredicate<MonitorId, Run> spared) {
        Set<String> sources = new TreeSet<>();
        scene.ledger().runs().all().forEach((id, run) -> {
            if (scene.roster().get(id) == null && !spared.test(id, run)) {
                Desk desk = desks.of(id.name());
                String reason = scene.roster().named(id.name()).isEmpty()
                        ? "the monitor was removed"
                        : "it is no longer monitored";
                List.copyOf(desk.alertsOf(id).values()).forEach(alert -> desk.close(alert, scene.now(), reason));
                scene.ledger().runs().remove(id);
                scene.ledger().recalls().remove(id);
                sources.add(id.source());
            }
        });
        for (String source : sources) {
            ownAlerts.reportBroken(source, scene.now());
            if (scene.roster().on(source).isEmpty()) {
                desks.breaches(Fault.SOURCE_DOWN.on(source), Lifecycle.DEFAULT, scene.now())
                        .observe(List.of(), "no monitor reads " + source + " any more", false);
            }
        }
    }

    /** Looks at a book again, because a timer of it has run out. */
    public void review(String name) {
        desks.of(name);
    }

    /** For a book that cannot be reviewed. Its next evaluation sets them again. */
    public void stopTimers(String name) {
        Book book = desks.book(name);
        scene.ledger().books().put(name, new Book(book.alerts(), book.incidents(), null));
    }

    /** Looks at every book again, because the rules or the configuration have changed. */
    public void reviewAll() {
        scene.ledger().books().all().keySet().forEach(this::review);
    }

    public Effects finish() {
        desks.settle();
        return effects;
    }

    private Stream<String> booksOf(Selector selector) {
        return scene.ledger().books().all().keySet().stream().filter(name -> Globs.matches(selector.monitor(), name));
    }

    /** A monitor that caught up on skipped periods has several evaluations. Its last joins everyone else's. */
    private List<List<Evaluation>> rounds(List<Evaluation> evaluations, Runs runs) {
        Map<MonitorId, List<Evaluation>> byMonitor =
                Lists.grouped(evaluations, evaluation -> evaluation.monitor().id());
        byMonitor
                .entrySet()
                .removeIf(own -> scene.roster().get(own.getKey()) == null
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

    private void record(String source, List<Evaluation> evaluations, Runs runs) {
        Set<Runs.Change> changes = EnumSet.noneOf(Runs.Change.class);
        for (Evaluation evaluation : evaluations) {
            changes.add(runs.record(evaluation));
            desks.markEvaluated(evaluation.monitor().name());
            if (evaluation instanceof Evaluation.Judged judged) {
                observe(judged);
            }
        }
        Instant at = evaluations.get(0).at();
        ownAlerts.reportSource(source, changes, runs, at);

        if (!changes.equals(Set.of(Runs.Change.NONE))) {
            ownAlerts.reportBroken(source, at);
        }
    }

    private void observe(Evaluation.Judged judged) {
        Monitor monitor = judged.monitor();
        if (desks.isOpen(monitor.name()) || anyAlerts(judged)) {
            Breaches breaches = desks.breaches(monitor.id(), monitor.lifecycle(), judged.at());
            breaches.observe(
                    asAlertsTakeThem(judged), judged.unlisted(), monitor.what().matchesRows());
            // The acknowledgement accepted what had been observed, so what differs now is a further change.
            if (judged.memory().observed() != null && anyAlerts(judged)) {
                breaches.withdrawAcknowledgements();
            }
        }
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
