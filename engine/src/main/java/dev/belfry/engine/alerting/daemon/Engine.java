package dev.belfry.engine.alerting.daemon;

import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Controls;
import dev.belfry.engine.alerting.daemon.control.ReviewTally;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.daemon.evaluation.EvaluationRunner;
import dev.belfry.engine.alerting.daemon.evaluation.Evaluations;
import dev.belfry.engine.alerting.daemon.evaluation.FileFollowing;
import dev.belfry.engine.alerting.daemon.evaluation.PrerequisiteChecks;
import dev.belfry.engine.alerting.daemon.evaluation.Rechecks;
import dev.belfry.engine.alerting.daemon.evaluation.Reporting;
import dev.belfry.engine.alerting.daemon.evaluation.Workload;
import dev.belfry.engine.alerting.daemon.health.Health;
import dev.belfry.engine.alerting.daemon.health.Housekeeping;
import dev.belfry.engine.alerting.daemon.health.StoreAlarm;
import dev.belfry.engine.alerting.daemon.rules.ActiveRules;
import dev.belfry.engine.alerting.daemon.rules.ForEachRefresher;
import dev.belfry.engine.alerting.daemon.rules.LineageRefresher;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.alerting.daemon.rules.RuleTableRefresher;
import dev.belfry.engine.alerting.daemon.sharing.Budgets;
import dev.belfry.engine.alerting.daemon.sharing.ConnectionShares;
import dev.belfry.engine.alerting.daemon.sharing.SideQueries;
import dev.belfry.engine.alerting.daemon.sharing.TeamRuns;
import dev.belfry.engine.alerting.daemon.transaction.ActionRunner;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.delivery.OutboxSender;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.StoredSeries;
import dev.belfry.engine.alerting.store.StoredWatch;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.evaluate.UnchangedTables;
import dev.belfry.engine.querying.plan.policy.ChangeTokens;
import dev.belfry.engine.querying.report.Reports;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.source.files.FileSources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.watch.Watcher;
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
    private final ChangeTokens changeTokens;
    private final OutboxSender sender;
    private final LiveRules rules;
    private final Rechecks rechecks = new Rechecks();
    private final Workload workload = new Workload();
    private final AlertTransactions transactions;
    private final ActionRunner actionRunner;
    private final Evaluations evaluations;
    private final EvaluationRunner runner;
    private final RuleTableRefresher ruleTables;
    private final Budgets budgets;
    private final Reporting reporting;
    private final StoreAlarm alarm;
    private final Housekeeping housekeeping;
    private final FileFollowing fileFollowing;
    private final Health health;

    /** @throws StoreException if the state cannot be opened, as when another daemon has it */
    public Engine(
            Config config, InstantSource clock, Function<DestinationConfig, Notifier> notifiers, Workers workers) {
        this.config = config;
        this.clock = clock;
        this.workers = workers;
        this.store = Store.open(config.state().get(), clock);
        try {
            this.sender =
                    new OutboxSender(store.database(), config.destinations().values(), notifiers, clock);
        } catch (RuntimeException e) {
            store.database().close();
            throw e;
        }
        this.sources = new Sources(config, new FileSources(config, true, InstantSource.system()));
        this.rules = new LiveRules(config, store, clock);
        this.actionRunner = new ActionRunner(config, store.state().alertState(), sources, notifiers);
        this.alarm = new StoreAlarm(config, notifiers, store.state(), clock);
        this.transactions = new AlertTransactions(
                config, store, sender, () -> rules.current().monitorIndex(), clock, this::setOff);
        var java = new JavaPredicates(config.plugins());
        this.budgets = new Budgets(config, store.state(), clock);
        var shares = new ConnectionShares(source -> sources.get(source).connections());
        var sideQueries = new SideQueries(config, shares, budgets);
        this.changeTokens = new ChangeTokens(sources);
        var evaluator = Evaluator.watching(
                sources,
                java,
                new StoredSeries(store.database()),
                Watcher.of(sources, new StoredWatch(store), store.state().alertState()::acknowledged),
                new UnchangedTables(changeTokens, store.state().alertState()::wouldChange),
                clock);
        this.reporting = new Reporting(
                store,
                rules,
                new Reports(
                        sources,
                        java,
                        (team, from, to, zone) ->
                                ReviewTally.of(store.firings(), visibility(Caller.READER), team, from, to, zone)),
                sideQueries,
                sender::wake);
        this.evaluations = new Evaluations(
                store.state().alertState(),
                rules,
                evaluator,
                transactions,
                rechecks,
                this::aside,
                work -> new TeamRuns(work, budgets, shares, this::aside),
                clock);
        var forEachRefresher = new ForEachRefresher(store.state(), sources, sideQueries, this::aside);
        this.runner = new EvaluationRunner(
                store,
                rules,
                forEachRefresher,
                new LineageRefresher(config, store.state(), sources, this::aside),
                evaluations,
                transactions,
                rechecks,
                clock);
        this.ruleTables =
                new RuleTableRefresher(config, store.state(), sources, sideQueries, this::aside, runner::loadRows);
        this.fileFollowing = new FileFollowing(config, sources, rules, this::aside, clock);
        this.housekeeping = new Housekeeping(store, rules, sender, evaluator, budgets, transactions, clock);
        this.health = new Health(store.state().alertState(), rules, sender, alarm, clock);
        evaluations.listen(new PrerequisiteChecks(
                rules, store.state().alertState(), sources, transactions, clock, this::aside)::after);
        evaluations.listen(round -> workload.add(round, clock.instant()));
    }

    /** Puts these rule files in force. */
    public void load(RuleFiles files) {
        runner.load(files);
        fileFollowing.updateDemand();
        ruleTables.refreshAll();
        reporting.missed(now()).forEach(this::aside);
    }

    /** Evaluates what is scheduled in this slot. */
    public void run(Slot slot, Instant at) {
        guarded(() -> {
            store.state().refresh();

            fileFollowing.updateDemand();
            runner.run(slot, at);
            ruleTables.refresh(slot.source(), at);
            reporting.run(slot, at);
        });
    }

    /** Acts on every timer that has run out, and starts the evaluations that are wanted off schedule. */
    public void tick() {
        health.tick();
        guarded(fileFollowing::followDbt);
        evaluations.lookForSlowRuns();
        guarded(() -> {
            store.state().refresh();
            runner.settle();
            List<String> due = alertState().due(now()).stream()
                    .filter(name -> !health.mayWaitForEvaluation(name))
                    .toList();
            if (!due.isEmpty()) {
                transactions.stepForEach(
                        due, (machine, some) -> some.forEach(machine::review), name -> name, AlertMachine::stopTimers);
            }
            rechecks.take(now()).forEach(batch -> aside(() -> runner.run(batch)));
            actionRunner.recordEnded(transactions);
        });
    }

    /** Tells the operators what is wrong with Belfry itself. */
    public void inspect() {
        alarm.check();
        guarded(fileFollowing::follow);
        guarded(() -> fileFollowing.warnings().ifPresent(housekeeping::reportLinesLeftOut));
        guarded(housekeeping::reportFaults);
        guarded(reporting::queueWhatIsMade);
        guarded(runner::takeOverAbandonedRules);
    }

    /** Whether the configuration file has been changed to one that cannot run. The operators are told while it is so. */
    public void setConfigRefused(boolean refused) {
        housekeeping.setConfigRefused(refused);
    }

    /** Sums up the timeline's new entries, so that a review finds little left to do. A flood of pages goes first. */
    public void sumUpHistory() {
        if (!sender.isBusy()) {
            guarded(store.firings()::catchUp);
        }
    }

    /** The mistakes for which a monitor in force would stop running under this other configuration. */
    public List<String> whatWouldStop(Config changed) {
        return new LiveRules(changed, store, clock).whatWouldStop(inForce().monitorIndex());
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

    /** @throws Refusal if the caller may only read */
    public Controls controls(Caller caller) {
        return new Controls(visibility(caller), store, transactions, sender::wake, clock);
    }

    public Visibility visibility(Caller caller) {
        return new Visibility(caller, config, rules.current(), alertState());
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

    public AlertState alertState() {
        return store.state().alertState();
    }

    public ActiveRules inForce() {
        return rules.current();
    }

    public ChangeTokens changeTokens() {
        return changeTokens;
    }

    public Sources sources() {
        return sources;
    }

    public OutboxSender sender() {
        return sender;
    }

    public Health health() {
        return health;
    }

    public Budgets budgets() {
        return budgets;
    }

    public Workload workload() {
        return workload;
    }

    AlertTransactions transactions() {
        return transactions;
    }

    private void setOff(Effects effects) {
        if (!effects.notices().isEmpty()) {
            sender.wake();
        }
        effects.rechecks().forEach(rechecks::soon);
        effects.attempts().forEach(attempt -> workers.actions().execute(() -> actionRunner.run(attempt)));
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
        if (health.unreadiness().isEmpty()) {
            guarded(() -> budgets.save(true));
        }
        alarm.close();
        sender.close();
        // The state goes first, so that evaluations which are cut short are not recorded as failures.
        store.database().close();
        sources.close();
    }
}
