package dev.belfry.engine.interfaces.demo;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.chart.Backfill;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Controls;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** Steps the real engine through the generated past, at fewer instants than its schedules have, to be quick. */
final class DemoHistory {
    private static final String ON_CALL = "data-oncall";

    private static final Duration FINE_STRIDE = Duration.ofMinutes(15);
    private static final String NOISY = "api-slow";
    private static final int REALLY_SLOW_MS = 2000;

    private final AtomicReference<Instant> clock;
    private final Engine engine;
    private final Lake lake;
    private final ChartStore chartStore;

    private boolean markedReal;

    private DemoHistory(AtomicReference<Instant> clock, Engine engine, Lake lake) {
        this.lake = lake;
        this.clock = clock;
        this.engine = engine;
        this.chartStore = new ChartStore(engine);
    }

    static void live(Config config, Lake lake, Instant now) {
        var clock = new AtomicReference<>(now.minus(Duration.ofDays(1)).truncatedTo(ChronoUnit.HOURS));
        try (var engine = new Engine(
                config,
                () -> Objects.requireNonNull(clock.get()),
                destination -> (notification, address, receipt) -> new SendResult.Delivered(null),
                Engine.Workers.INLINE)) {
            new DemoHistory(clock, engine, lake).liveUntil(now);
        }
    }

    private void liveUntil(Instant now) {
        lake.load(engine.now());
        engine.load(RuleFiles.scan(engine.config().rules()));
        engine.tick();
        step(Duration.ofMinutes(20), now.minus(Duration.ofHours(3)));
        step(FINE_STRIDE, now.minus(Duration.ofMinutes(50)));
        engine.controls(Caller.OPERATOR).acknowledge(Selector.of("load-slow"), ON_CALL);
        engine.controls(Caller.OPERATOR)
                .silence(
                        new Selector("*", null, Key.of("tenant", "umbrella"), Map.of()),
                        ON_CALL,
                        "umbrella is moving to its new account",
                        engine.now(),
                        now.plus(Duration.ofHours(6)));
        step(FINE_STRIDE, now);
        clock.set(now);
        chartStore.flush(Integer.MAX_VALUE);
        engine.inForce().monitorIndex().all().stream().filter(Backfill::suits).forEach(chartStore::readHistory);
        Visibility all = engine.visibility(Caller.OPERATOR);
        chartStore.costs().sources(all).forEach(source -> chartStore.costs().read(all, source));
    }

    private void step(Duration stride, Instant until) {
        var steps = new Schedule.Every(stride);
        for (Instant at = steps.next(engine.now()); at.isBefore(until); at = steps.next(at)) {
            clock.set(at);
            lake.load(at);
            for (Slot slot : engine.inForce().monitors().keySet()) {
                if (slot.schedule().latest(at).equals(at) && (stride.equals(FINE_STRIDE) || isWorthRunning(slot, at))) {
                    engine.run(slot, at);
                }
            }
            engine.tick();
            engine.sender().deliverDue();
            answerNoisyMonitor(at);
        }
    }

    /** Far back, only the noisy monitor runs more than once an hour. */
    private boolean isWorthRunning(Slot slot, Instant at) {
        return at.truncatedTo(ChronoUnit.HOURS).equals(at)
                || slot.schedule()
                        .equals(engine.inForce()
                                .monitorIndex()
                                .named(NOISY)
                                .get(0)
                                .schedule());
    }

    /** On-call takes a few minutes to acknowledge each of its pages, and marks it. */
    private void answerNoisyMonitor(Instant at) {
        Controls controls = engine.controls(Caller.OPERATOR);
        for (Alert alert : engine.alertState().alertsOf(NOISY).alerts()) {
            boolean real = Objects.requireNonNull(alert.last().value()).intValue() > REALLY_SLOW_MS;
            if (!alert.acknowledged() || (real && !markedReal)) {
                markedReal |= real;
                clock.set(at.plus(Duration.ofMinutes(4)));
                controls.acknowledge(Selector.of(NOISY), ON_CALL);
                controls.mark(
                        Selector.of(NOISY), real ? Firing.Mark.REAL : Firing.Mark.FALSE_ALARM, null, null, ON_CALL);
            }
        }
    }
}
