package dev.belfry.engine.daemon;

import dev.belfry.engine.alert.AlertMachine;
import dev.belfry.engine.alert.Effects;
import dev.belfry.engine.alert.Ledger;
import dev.belfry.engine.delivery.Courier;
import dev.belfry.engine.evaluate.Evaluator;
import dev.belfry.engine.report.Reports;
import dev.belfry.engine.schedule.Slot;
import dev.belfry.engine.source.Sources;
import dev.belfry.engine.store.Store;
import dev.belfry.engine.store.StoreException;
import dev.belfry.engine.verdict.Evaluation;
import dev.belfry.notifiers.Notifier;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.read.RuleFiles;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The daemon's parts, wired together. Nothing here moves by itself: {@link Daemon} turns the handles on the real clock,
 * and tests turn them by hand.
 */
public final class Engine implements AutoCloseable {
    /** Where work goes that must not hold up its caller. */
    public record Workers(Executor rechecks, Executor actions) {
        public static final Workers INLINE = new Workers(Runnable::run, Runnable::run);
    }

    private final Config config;
    private final InstantSource clock;
    private final Workers workers;
    private final Store store;
    private final Sources sources;
    private final Courier courier;
    private final LiveRules rules;
    private final Rechecks rechecks = new Rechecks();
    private final Workload workload = new Workload();
    private final Bookkeeper bookkeeper;
    private final Remedies remedies;
    private final Evaluations evaluations;
    private final Rounds rounds;
    private final Reporting reporting;
    private final StoreAlarm alarm;
    private final Housekeeping housekeeping;
    private final Pulse pulse;

    /** @throws StoreException if the state cannot be opened, as when another daemon has it */
    public Engine(
            Config config, InstantSource clock, Function<DestinationConfig, Notifier> notifiers, Workers workers) {
        this.config = config;
        this.clock = clock;
        this.workers = workers;
        this.store = Store.open(config.state().get(), clock);
        try {
            this.courier = new Courier(store.database(), config.destinations().values(), notifiers, clock);
        } catch (RuntimeException e) {
            store.database().close();
            throw e;
        }
        this.sources = new Sources(config);
        this.rules = new LiveRules(config, store.state());
        this.remedies = new Remedies(config, store.state().ledger(), sources, notifiers);
        this.alarm = new StoreAlarm(config, notifiers, store.state(), clock);
        this.bookkeeper = new Bookkeeper(config, store, () -> rules.current().roster(), clock, this::setOff);
        var java = new JavaPredicates(config.plugins());
        var evaluator = new Evaluator(sources, java);
        this.reporting = new Reporting(store, rules, new Reports(sources, java), courier::wake);
        this.evaluations = new Evaluations(store.state().ledger(), rules, evaluator, bookkeeper, rechecks, clock);
        var onboarding = new Onboarding(store.state(), sources, this::aside);
        this.rounds = new Rounds(store, rules, onboarding, evaluations, bookkeeper, rechecks, clock);
        this.housekeeping = new Housekeeping(store, courier, evaluator, bookkeeper, clock);
        this.pulse = new Pulse(store.state().ledger(), rules, courier, alarm, clock);
        evaluations.listen(round -> workload.add(round, clock.instant()));
    }

    /** Puts these rule files in force. */
    public void load(RuleFiles files) {
        rounds.load(files);
        reporting.missed(now()).forEach(this::aside);
    }

    /** Evaluates what is scheduled in this slot. */
    public void run(Slot slot, Instant at) {
        guarded(() -> {
            store.state().refresh();
            rounds.run(slot, at);
            reporting.run(slot, at);
        });
    }

    /** Acts on every timer that has run out, and starts the evaluations that are wanted off schedule. */
    public void tick() {
        pulse.tick();
        guarded(() -> {
            store.state().refresh();
            rounds.settle();
            List<String> due = ledger().due(now()).stream()
                    .filter(name -> !pulse.mayWaitForEvaluation(name))
                    .toList();
            if (!due.isEmpty()) {
                bookkeeper.stepForEach(
                        due, (machine, some) -> some.forEach(machine::review), name -> name, AlertMachine::stopTimers);
            }
            rechecks.take(now()).forEach(batch -> aside(() -> rounds.run(batch)));
            remedies.recordEnded(bookkeeper);
        });
    }

    /** Tells the operators what is wrong with Belfry itself. */
    public void inspect() {
        alarm.check();
        guarded(housekeeping::reportFaults);
        guarded(reporting::queueWhatIsMade);
        guarded(rounds::takeOverAbandonedRules);
    }

    /** Whether the configuration file has been changed to one that cannot run. The operators are told while it is so. */
    public void setConfigRefused(boolean refused) {
        housekeeping.setConfigRefused(refused);
    }

    /** Drops the history that is past its retention. */
    public void prune() {
        guarded(() -> housekeeping.prune(now().minus(config.retention())));
    }

    /** The listener gets each round's evaluations once they are recorded. */
    public void listen(Consumer<List<Evaluation>> listener) {
        evaluations.listen(listener);
    }

    /** The listener gets each report once it is queued. */
    public void listenToReports(BiConsumer<Report, Reports.Made> listener) {
        reporting.listen(listener);
    }

    public Controls controls() {
        return new Controls(this, bookkeeper);
    }

    public Config config() {
        return config;
    }

    public Instant now() {
        return clock.instant();
    }

    public Store store() {
        return store;
    }

    public Ledger ledger() {
        return store.state().ledger();
    }

    public InForce inForce() {
        return rules.current();
    }

    public Sources sources() {
        return sources;
    }

    public Courier courier() {
        return courier;
    }

    public Pulse pulse() {
        return pulse;
    }

    public Workload workload() {
        return workload;
    }

    private void setOff(Effects effects) {
        if (!effects.notices().isEmpty()) {
            courier.wake();
        }
        effects.rechecks().forEach(rechecks::soon);
        effects.attempts().forEach(attempt -> workers.actions().execute(() -> remedies.run(attempt)));
    }

    private void aside(Runnable work) {
        workers.rechecks().execute(() -> guarded(work));
    }

    /** Whatever could not be stored did not happen, and comes up again by itself. */
    void guarded(Runnable work) {
        try {
            work.run();
        } catch (StoreException e) {
            alarm.failed(e);
        }
    }

    @Override
    public void close() {
        alarm.close();
        courier.close();
        // The state goes first, so that evaluations which are cut short are not recorded as failures.
        store.database().close();
        sources.close();
    }
}
