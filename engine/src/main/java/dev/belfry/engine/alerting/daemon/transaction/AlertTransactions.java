package dev.belfry.engine.alerting.daemon.transaction;

import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.alert.step.Surroundings;
import dev.belfry.engine.alerting.delivery.OutboxSender;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.alerting.store.outbox.Outgoing;
import dev.belfry.engine.alerting.store.outbox.PageFates;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Runs steps of the alert machine. A step's state, timeline and messages commit together, or not at all. */
public final class AlertTransactions {
    private static final Logger LOG = LoggerFactory.getLogger(AlertTransactions.class);
    private static final int MOST_LINES = 50;

    private record Done<T>(T result, Effects effects) {}

    private final Config config;
    private final Store store;
    private final OutboxSender sender;
    private final Supplier<MonitorIndex> monitorIndex;
    private final InstantSource clock;
    private final Instant startedAt;
    private final Consumer<Effects> committed;

    /** @param committed starts the evaluations and actions that a step has asked for */
    public AlertTransactions(
            Config config,
            Store store,
            OutboxSender sender,
            Supplier<MonitorIndex> monitorIndex,
            InstantSource clock,
            Consumer<Effects> committed) {
        this.config = config;
        this.store = store;
        this.sender = sender;
        this.monitorIndex = monitorIndex;
        this.clock = clock;
        this.startedAt = clock.instant();
        this.committed = committed;
    }

    /** A step whose work has a result. */
    public <T> T call(Function<AlertMachine, T> work) {
        Done<T> done = store.state().write(handle -> {
            MonitorIndex monitors = monitorIndex.get();
            Instant now = clock.instant();
            var deliveries = new OutboxDeliveries(new PageFates(store.database()), sender.audiences(), now);
            var machine = new AlertMachine(
                    new Surroundings(config, deliveries, startedAt), monitors, store.alertState(), now);
            T result = work.apply(machine);
            Effects effects = machine.finish();
            store.timeline().add(handle, effects.timeline());
            store.outbox().readdress(handle, effects.readdressed());
            store.outbox()
                    .add(
                            handle,
                            effects.notices().stream()
                                    .map(notice -> outgoing(notice, monitors))
                                    .toList());
            return new Done<>(result, effects);
        });
        if (!done.effects().notices().isEmpty()) {
            sender.wake();
        }
        committed.accept(done.effects());
        log(done.effects().timeline());
        return done.result();
    }

    public void step(Consumer<AlertMachine> work) {
        call(machine -> {
            work.accept(machine);
            return machine;
        });
    }

    /** A step whose pages get on their way before the caller takes the state again. */
    public void stepAndSend(Consumer<AlertMachine> work) {
        step(work);
        sender.awaitRound();
    }

    /**
     * {@link AlertMachine#report}, unless the open alerts say just this already.
     *
     * @param findings asked again within the step, since another node may have changed them meanwhile
     */
    public void report(Fault fault, String source, Supplier<Map<Key, Fault.Finding>> findings) {
        if (!store.alertState().findings(fault, source).equals(findings.get())) {
            step(machine -> machine.report(fault, source, findings.get()));
        }
    }

    /**
     * One step for all the parts. Should a bug make it fail, the other monitors' parts still go through.
     *
     * @param instead what to do for a part whose monitor is to blame
     */
    public <T> void stepForEach(
            List<T> parts,
            BiConsumer<AlertMachine, List<T>> work,
            Function<T, String> monitorOf,
            BiConsumer<AlertMachine, T> instead) {
        try {
            step(machine -> work.accept(machine, parts));
        } catch (StoreException e) {
            throw e;
        } catch (RuntimeException e) {
            List<List<T>> byMonitor =
                    List.copyOf(Lists.grouped(parts, monitorOf).values());
            if (byMonitor.size() == 1) {
                LOG.error("cannot update the alerts of {}; please report this", monitorOf.apply(parts.get(0)), e);
                step(machine -> parts.forEach(part -> instead.accept(machine, part)));
                return;
            }
            for (List<List<T>> half : Lists.halves(byMonitor)) {
                stepForEach(half.stream().flatMap(List::stream).toList(), work, monitorOf, instead);
            }
        }
    }

    /** A message about several of Belfry's own alerts belongs to a team only if all of those do. */
    private static Outgoing outgoing(Effects.Notice notice, MonitorIndex monitors) {
        String name = notice.notification().monitor();
        List<@Nullable String> teams = Fault.isFault(name)
                ? notice.alerts().stream()
                        .<@Nullable String>map(alert -> monitors.teamOf(name, alert.fullKey()))
                        .distinct()
                        .toList()
                : Collections.<@Nullable String>singletonList(monitors.teamOf(name, Key.EMPTY));
        return new Outgoing(
                notice.to(), notice.notification(), teams.size() == 1 ? teams.get(0) : null, notice.repeat());
    }

    /** One line for each kind of event in each monitor, however many keys it has, and one for each cause of failure. */
    private static void log(List<TimelineEntry> entries) {
        Map<List<Object>, List<TimelineEntry>> alike = Lists.grouped(entries, entry -> switch (entry.kind()) {
            case FAILED, RECOVERED -> List.of(entry.kind(), entry.text());
            case TOLD -> List.of(entry.kind(), entry.text(), entry.monitor());
            default -> List.of(entry.kind(), entry.monitor());
        });
        for (List<TimelineEntry> same :
                alike.values().stream().limit(MOST_LINES).toList()) {
            TimelineEntry entry = same.get(0);
            LOG.atLevel(entry.kind() == TimelineEntry.Kind.FAILED ? Level.WARN : Level.INFO)
                    .log(
                            "{} {}{}: {}",
                            entry.kind() == TimelineEntry.Kind.TOLD ? "queued" : Text.lowerCase(entry.kind()),
                            entry.monitor(),
                            entry.key().isEmpty() ? "" : " [" + entry.key() + "]",
                            Words.firstOf(entry.text(), same.size()));
        }
        if (alike.size() > MOST_LINES) {
            LOG.info("and {} more such lines; `belfry why` has them all", alike.size() - MOST_LINES);
        }
    }
}
