package dev.belfry.engine.alerting.daemon.transaction;

import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.alert.step.Surroundings;
import dev.belfry.engine.alerting.delivery.OutboxSender;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.alerting.store.history.StoredTimeline;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.engine.alerting.store.outbox.Outgoing;
import dev.belfry.engine.alerting.store.outbox.PageFates;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Runs steps of the alert machine. A step's state, timeline and messages commit together, or not at all. */
public final class AlertTransactions {
    private static final Logger LOG = LoggerFactory.getLogger(AlertTransactions.class);

    private static final int MOST_LINES = 50;

    private final Config config;
    private final OutboxSender sender;
    private final Instant startedAt;
    private final StateDatabase database;
    private final State state;
    private final StoredTimeline timeline;
    private final Outbox outbox;
    private final Supplier<MonitorIndex> monitorIndex;
    private final InstantSource clock;
    private final Consumer<Effects> committed;

    /** @param committed sets off what a step asked for, once that is safe */
    public AlertTransactions(
            Config config,
            Store store,
            OutboxSender sender,
            Supplier<MonitorIndex> monitorIndex,
            InstantSource clock,
            Consumer<Effects> committed) {
        this.config = config;
        this.sender = sender;
        this.startedAt = clock.instant();
        this.database = store.database();
        this.state = store.state();
        this.timeline = store.timeline();
        this.outbox = store.outbox();
        this.monitorIndex = monitorIndex;
        this.clock = clock;
        this.committed = committed;
    }

    public void step(Consumer<AlertMachine> work) {
        Effects effects = state.write(handle -> {
            MonitorIndex monitors = monitorIndex.get();
            Instant now = clock.instant();
            var deliveries = new OutboxDeliveries(new PageFates(database), sender.audiences(), now);
            var machine = new AlertMachine(
                    new Surroundings(config, deliveries, startedAt), monitors, state.alertState(), now);
            work.accept(machine);
            Effects due = machine.finish();
            timeline.add(handle, due.timeline());
            outbox.readdress(handle, due.readdressed());
            outbox.add(
                    handle,
                    due.notices().stream()
                            .map(notice -> new Outgoing(
                                    notice.to(),
                                    notice.notification(),
                                    teamOf(notice.notification(), monitors),
                                    notice.repeat()))
                            .toList());
            return due;
        });
        committed.accept(effects);
        log(effects.timeline());
    }

    /** A step whose pages get on their way before the caller takes the state again. */
    public void stepAndSend(Consumer<AlertMachine> work) {
        step(work);
        sender.awaitRound();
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
            List<String> monitors = parts.stream().map(monitorOf).distinct().toList();
            if (monitors.size() == 1) {
                LOG.error("cannot move the alerts of {} on; please report this", monitors.get(0), e);
                step(machine -> parts.forEach(part -> instead.accept(machine, part)));
            } else {
                Set<String> half = Set.copyOf(monitors.subList(0, monitors.size() / 2));
                parts.stream()
                        .collect(Collectors.partitioningBy(part -> half.contains(monitorOf.apply(part))))
                        .values()
                        .forEach(some -> stepForEach(some, work, monitorOf, instead));
            }
        }
    }

    /** One of Belfry's own alerts belongs to a team only if all of its keys do. */
    private static @Nullable String teamOf(Notification notification, MonitorIndex monitors) {
        String name = notification.monitor();
        if (!Fault.isFault(name)) {
            return monitors.teamOf(name, Key.EMPTY);
        }
        List<@Nullable String> teams = notification.items().stream()
                .<@Nullable String>map(item -> monitors.teamOf(name, Key.of(item.key())))
                .distinct()
                .toList();
        return teams.size() == 1 ? teams.get(0) : null;
    }

    /** One line for each kind of event in each monitor, however many keys it has, and one for each cause of failure. */
    private static void log(List<TimelineEntry> entries) {
        Map<List<Object>, List<TimelineEntry>> alike = Lists.grouped(entries, AlertTransactions::likeness);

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

    private static List<Object> likeness(TimelineEntry entry) {
        return switch (entry.kind()) {
            case FAILED, RECOVERED -> List.of(entry.kind(), entry.text());
            case TOLD -> List.of(entry.kind(), entry.text(), entry.monitor());
            default -> List.of(entry.kind(), entry.monitor());
        };
    }
}
