package dev.belfry.engine.alerting.daemon;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Controls;
import dev.belfry.engine.alerting.daemon.control.ReviewTally;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.daemon.evaluation.AlertTimers;
import dev.belfry.engine.alerting.daemon.evaluation.EvaluationRunner;
import dev.belfry.engine.alerting.daemon.evaluation.Evaluations;
import dev.belfry.engine.alerting.daemon.evaluation.FileFollowing;
import dev.belfry.engine.alerting.daemon.evaluation.PrerequisiteChecks;
import dev.belfry.engine.alerting.daemon.evaluation.Rechecks;
import dev.belfry.engine.alerting.daemon.evaluation.Reporting;
import dev.belfry.engine.alerting.daemon.evaluation.Workload;
import dev.belfry.engine.alerting.daemon.health.FaultInspector;
import dev.belfry.engine.alerting.daemon.health.Health;
import dev.belfry.engine.alerting.daemon.health.StoreAlarm;
import dev.belfry.engine.alerting.daemon.replies.ReplyContext;
import dev.belfry.engine.alerting.daemon.replies.ReplyListeners;
import dev.belfry.engine.alerting.daemon.rules.ActiveRules;
import dev.belfry.engine.alerting.daemon.rules.ForEachRefresher;
import dev.belfry.engine.alerting.daemon.rules.LineageRefresher;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.alerting.daemon.rules.RulePublisher;
import dev.belfry.engine.alerting.daemon.rules.RuleTableRefresher;
import dev.belfry.engine.alerting.daemon.sharing.Budgets;
import dev.belfry.engine.alerting.daemon.sharing.RunSplitter;
import dev.belfry.engine.alerting.daemon.sharing.SourceShares;
import dev.belfry.engine.alerting.daemon.transaction.ActionRunner;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.delivery.OutboxSender;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.StoredSeries;
import dev.belfry.engine.alerting.store.StoredWatch;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.evaluate.UnchangedTables;
import dev.belfry.engine.querying.plan.policy.ChangeTokens;
import dev.belfry.engine.querying.report.Reports;
import dev.belfry.engine.querying.report.Review;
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
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The daemon's parts, wired together. It starts no timer of its own: {@link Daemon} calls it on the real clock, and
 * tests call it step by step.
 */
public final class Engine implements AutoCloseable {
    /** Where work goes that must not hold up its caller. */
    public record Workers(Executor rechecks, Executor actions) {
        public static final Workers INLINE = new Workers(Runnable::run, Runnable::run);
    }

    private final Config config;
    private final InstantSource clock;
    private final Store store;
    private final Sources sources;
    private final ChangeTokens changeTokens;
    private final OutboxSender sender;
    private final LiveRules rules;
    private final StoreAlarm alarm;
    private final Executor aside;
    private final Rechecks rechecks = new Rechecks();
    private final Workload workload = new Workload();
    private final ActionRunner actions;
    private final AlertTransactions transactions;
    private final Budgets budgets;
    private final Evaluations evaluations;
    private final RunSplitter runs;
    private final EvaluationRunner runner;
    private final RuleTableRefresher ruleTables;
    private final Reporting reporting;
    private final FileFollowing fileFollowing;
    private final FaultInspector faults;
    private final Health health;

    /** @throws StoreException if the state cannot be opened, as when another daemon has it */
    public Engine(
            Config config, InstantSource clock, Function<DestinationConfig, Notifier> notifiers, Workers workers) {
        this.config = config;
        this.clock = clock;
        store = Store.open(config.state().get(), clock);
        try {
            sender = new OutboxSender(store.database(), config.destinations().values(), notifiers, clock);
        } catch (RuntimeException e) {
            store.database().close();
            throw e;
        }
        State state = store.state();
        AlertState alerts = state.alertState();
        sources = new Sources(config, new FileSources(config, true, InstantSource.system()));
        changeTokens = new ChangeTokens(sources);
        rules = new LiveRules(config, state);
        alarm = new StoreAlarm(config, notifiers, state, clock);
        aside = work -> workers.rechecks().execute(() -> alarm.guarded(work));
        actions = new ActionRunner(config, alerts, sources, notifiers);
        transactions = new AlertTransactions(config, store, sender, rules::monitors, clock, effects -> {
            effects.rechecks().forEach(rechecks::soon);
            effects.attempts().forEach(attempt -> workers.actions().execute(() -> actions.run(attempt)));
        });
        budgets = new Budgets(config, state, clock);
        var shares = new SourceShares(config, sources, budgets);
        var java = new JavaPredicates(config.plugins());

        evaluations = new Evaluations(alerts, rules, evaluator(java), transactions, rechecks, aside, clock);
        evaluations.listen(new PrerequisiteChecks(rules, alerts, sources, transactions, clock, aside)::after);
        evaluations.listen(round -> workload.add(round, clock.instant()));
        runs = new RunSplitter(evaluations::run, alerts, shares, aside);
        var forEach = new ForEachRefresher(state, sources, shares, aside);
        var lineage = new LineageRefresher(config, state, sources, aside);
        runner = new EvaluationRunner(store, rules, forEach, lineage, runs, transactions, rechecks, clock);
        ruleTables = new RuleTableRefresher(config, state, sources, shares, aside, runner::loadRows);
        reporting = new Reporting(store, rules, new Reports(sources, java, this::review), shares, sender::wake);
        fileFollowing = new FileFollowing(config, sources, rules, aside, clock);

        health = new Health(alerts, rules, sender, alarm, clock);
        faults = new FaultInspector(store, sender, transactions, clock);
        faults.add(Fault.BUDGET_SPENT, () -> Optional.of(budgets.spent()));
        faults.add(Fault.PROMISE_BROKEN, () -> Optional.of(evaluations.brokenPromises()));
        faults.add(Fault.LINES_LEFT_OUT, fileFollowing::warnings);
    }

    private Evaluator evaluator(JavaPredicates java) {
        return Evaluator.watching(
                sources,
                java,
                new StoredSeries(store.database()),
                Watcher.of(sources, new StoredWatch(store), alertState()::acknowledged),
                new UnchangedTables(changeTokens, alertState()::wouldChange),
                clock);
    }

    private Review review(@Nullable String team, Instant from, Instant to, ZoneId zone) {
        return ReviewTally.of(store.firings(), visibility(Caller.READER), team, from, to, zone);
    }

    /** Puts these rule files in force. */
    public void load(RuleFiles files) {
        runner.load(files);
        fileFollowing.updateDemand();
        ruleTables.refreshAll();
        reporting.missed(now()).forEach(aside::execute);
    }

    /** Evaluates what is scheduled in this slot. A state that cannot be read does not stop that: the result is retried. */
    public void run(Slot slot, Instant at) {
        alarm.guarded(store.state()::refresh);
        alarm.guarded(() -> {
            fileFollowing.updateDemand();
            runner.run(slot, at);
            ruleTables.refresh(slot.source(), at);
            reporting.run(slot, at);
        });
    }

    /** Acts on every timer that has run out, and starts the evaluations that are wanted off schedule. */
    public void tick() {
        health.tick();
        alarm.guarded(fileFollowing::followDbt);
        runs.look();
        alarm.guarded(() -> {
            store.state().refresh();
            runner.retireRemoved();
            new AlertTimers(alertState(), rules, transactions).reviewDue(now());
            rechecks.take(now()).forEach(batch -> aside.execute(() -> runner.run(batch)));
            actions.recordEnded(transactions);
        });
    }

    /** Tells the operators what is wrong with Belfry itself, and makes up for the work that this has cost. */
    public void inspect() {
        if (alarm.check()) {
            alarm.guarded(this::catchUp);
        }
        alarm.guarded(fileFollowing::follow);

        alarm.guarded(() -> budgets.save(false));
        alarm.guarded(() -> faults.inspect(this::catchUp));
        alarm.guarded(reporting::queueWhatIsMade);
        alarm.guarded(runner::takeOverAbandonedRules);
    }

    private void catchUp() {
        runner.catchUp();
        reporting.missed(now()).forEach(aside::execute);
    }

    /** The operators are told for as long as the configuration file is one that cannot run. */
    public void setConfigRefused(boolean refused) {
        faults.setConfigRefused(refused);
    }

    /** Sums up the timeline's new entries, so that a review finds little left to do. A flood of pages goes first. */
    public void sumUpHistory() {
        if (!sender.isBusy()) {
            alarm.guarded(store.firings()::catchUp);
        }
    }

    /** The mistakes for which a monitor in force would stop running under this other configuration. */
    public List<String> whatWouldStop(Config changed) {
        return new RulePublisher(store, new LiveRules(changed, store.state()), clock).whatWouldStop(rules.monitors());
    }

    /** Drops the history that is past its retention. */
    public void prune() {
        alarm.guarded(() -> store.prune(now().minus(config.retention()), now()));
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
        return store.alertState();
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

    ReplyListeners newReplyListeners() {
        return new ReplyListeners(new ReplyContext(config, store, transactions, this::controls, alarm::guarded, clock));
    }

    void guarded(Runnable work) {
        alarm.guarded(work);
    }

    @Override
    public void close() {
        if (health.unreadiness().isEmpty()) {
            alarm.guarded(() -> budgets.save(true));
        }
        alarm.close();
        sender.close();
        // The state goes first, so that evaluations which are cut short are not recorded as failures.
        store.database().close();
        sources.close();
    }
}
