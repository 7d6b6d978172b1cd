package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.alert.state.TransactionalMap;
import dev.belfry.engine.alerting.daemon.rules.ActiveRules;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.alerting.daemon.sharing.SourceShares;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.outbox.Outgoing;
import dev.belfry.engine.querying.report.Reports;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Report;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes each report at its instants, and queues it once. */
public final class Reporting {
    private static final Logger LOG = LoggerFactory.getLogger(Reporting.class);

    private record Unqueued(Report report, Instant at, Reports.Made made) {}

    private final Map<String, Unqueued> unqueued = new ConcurrentHashMap<>();
    private final Store store;
    private final LiveRules rules;
    private final Reports reports;
    private final SourceShares shares;
    private final Runnable queued;
    private final List<BiConsumer<Report, Reports.Made>> listeners = new CopyOnWriteArrayList<>();

    public Reporting(Store store, LiveRules rules, Reports reports, SourceShares shares, Runnable queued) {
        this.shares = shares;
        this.store = store;
        this.rules = rules;
        this.reports = reports;
        this.queued = queued;
    }

    public void listen(BiConsumer<Report, Reports.Made> listener) {
        listeners.add(listener);
    }

    public void run(Slot slot, Instant at) {
        rules.current().rules().reports().stream()
                .filter(report -> ActiveRules.slotOf(report).equals(slot))
                .forEach(report -> send(report, at));
    }

    /** The reports whose latest instant passed while no daemon ran. A new report owes nothing from before now. */
    public List<Runnable> missed(Instant now) {
        List<Report> all = rules.current().rules().reports();
        TransactionalMap<String, String> notes = store.state().notes();
        return store.state().write(handle -> {
            all.stream()
                    .filter(report -> notes.get(noteOf(report)) == null)
                    .forEach(report -> notes.put(noteOf(report), now.toString()));
            return all.stream()
                    .filter(report ->
                            isOwed(notes.get(noteOf(report)), report.schedule().latest(now)))
                    .<Runnable>map(
                            report -> () -> send(report, report.schedule().latest(now)))
                    .toList();
        });
    }

    private void send(Report report, Instant at) {
        Reports.Made made = shares.run(
                report.origin().team(),
                report.name(),
                sourcesOf(report),
                true,
                () -> reports.make(report, rules.monitors()::named, at));
        made.failures().forEach(cause -> LOG.warn("the report {} is incomplete: {}", report.name(), cause));
        unqueued.put(report.name(), new Unqueued(report, at, made));
        queueWhatIsMade();
    }

    /** A report is kept while the state cannot be written, so that it is neither lost nor made again. */
    public synchronized void queueWhatIsMade() {
        for (Unqueued one : List.copyOf(unqueued.values())) {
            queue(one.report(), one.at(), one.made());
            unqueued.remove(one.report().name(), one);
        }
    }

    private void queue(Report report, Instant at, Reports.Made made) {
        TransactionalMap<String, String> notes = store.state().notes();
        store.state().change(handle -> {
            if (isOwed(notes.get(noteOf(report)), at)) {
                notes.put(noteOf(report), at.toString());
                store.outbox()
                        .add(
                                handle,
                                report.who().stream()
                                        .map(to -> new Outgoing(
                                                to,
                                                made.notification(),
                                                report.origin().team()))
                                        .toList());
            }
        });
        queued.run();
        listeners.forEach(listener -> listener.accept(report, made));
    }

    private List<String> sourcesOf(Report report) {
        if (report.content() instanceof Report.SloOf slo) {
            return rules.monitors().named(slo.monitor()).stream()
                    .map(Monitor::source)
                    .toList();
        } else if (report.content() instanceof Report.Cost cost) {
            return cost.sources();
        }
        return report.content() instanceof Report.RowList rows ? rows.sources() : List.of();
    }

    private static boolean isOwed(@Nullable String sentUpTo, Instant at) {
        return sentUpTo == null || Instant.parse(sentUpTo).isBefore(at);
    }

    private static String noteOf(Report report) {
        return "report " + report.name();
    }
}
