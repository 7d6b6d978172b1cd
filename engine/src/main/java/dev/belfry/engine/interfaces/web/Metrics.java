package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.evaluation.Workload;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.OpenAlerts;
import dev.belfry.engine.alerting.daemon.view.Status;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.delivery.AttemptCounts;
import dev.belfry.engine.alerting.store.outbox.Backlog;
import dev.belfry.rules.model.Severity;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Belfry's own health for Prometheus. Anyone can read it, so it names sources and destinations and nothing else. */
final class Metrics {

    private final Engine engine;
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<String, MultiGauge> gauges = new HashMap<>();

    Metrics(Engine engine, LongSupplier missedRuns) {
        this.engine = engine;
        new JvmMemoryMetrics().bindTo(registry);
        new FileDescriptorMetrics().bindTo(registry);
        Gauge.builder(
                        "jvm.threads.live",
                        () -> ManagementFactory.getThreadMXBean().getThreadCount())
                .register(registry);
        Gauge.builder("belfry.progress", () -> engine.health().isMakingProgress() ? 1 : 0)
                .description("1 while evaluation and delivery are making progress")
                .register(registry);
        counter("belfry.missed.runs", "Scheduled runs that were passed over", Tags.empty(), missedRuns);
        engine.config().sources().keySet().forEach(this::countEvaluations);
        engine.sender().counts().keySet().forEach(this::countAttempts);
    }

    synchronized String scrape() {
        Views views = Views.of(engine, Caller.READER);
        // The metrics matter most while the state is down, so a scrape must not wait for it then.
        Status status = engine.health().unreadiness().isEmpty() ? views.status() : views.statusInMemory();
        set("belfry.alerts", "Open alerts", counts(views.open("*")));
        set("belfry.monitors.failing", "Monitors whose own SQL or Java fails", status.failing());
        set("belfry.rule.errors", "Mistakes in rule files", status.ruleErrors());
        bySource("belfry.monitors", "Monitors in force", status, Status.SourceHealth::monitors);
        bySource(
                "belfry.source.up",
                "0 while the source does not answer",
                status,
                source -> source.error() == null ? 1 : 0);
        bySource(
                "belfry.evaluation.delay.seconds",
                "From the instant of this node's latest round until it was recorded",
                status,
                source -> engine.workload().of(source.name()).delay().toMillis() / 1e3);
        byDestination("belfry.outbox.queued", "Notifications waiting to be sent", status, Backlog::queued);
        byDestination("belfry.outbox.failed", "Notifications that were rejected", status, Backlog::failed);
        byDestination(
                "belfry.outbox.oldest.seconds",
                "How long the oldest notification has waited",
                status,
                backlog -> backlog.oldest() == null
                        ? 0
                        : Duration.between(backlog.oldest(), engine.now()).toSeconds());
        return registry.scrape();
    }

    private void countEvaluations(String source) {
        Tags tags = Tags.of("source", source);
        Workload workload = engine.workload();
        counter(
                "belfry.evaluations",
                "Evaluations of monitors",
                tags,
                () -> workload.of(source).evaluations());
        counter(
                "belfry.evaluation.failures",
                "Evaluations that failed",
                tags,
                () -> workload.of(source).failures());
    }

    private void countAttempts(String destination) {
        Map<String, Function<AttemptCounts, Long>> results = Map.of(
                "delivered",
                AttemptCounts::delivered,
                "retried",
                AttemptCounts::retried,
                "rejected",
                AttemptCounts::rejected);
        results.forEach((result, count) -> counter(
                "belfry.delivery.attempts",
                "Attempts to send a notification",
                Tags.of("destination", destination, "result", result),
                () -> count.apply(
                        Objects.requireNonNull(engine.sender().counts().get(destination)))));
    }

    private void counter(String name, String help, Tags tags, LongSupplier count) {
        // Micrometer holds the counted object weakly, so it is given this one, which lives as long as the registry.
        FunctionCounter.builder(name, this, unused -> count.getAsLong())
                .description(help)
                .tags(tags)
                .register(registry);
    }

    private void bySource(String name, String help, Status status, Function<Status.SourceHealth, Number> value) {
        set(
                name,
                help,
                status.sources().stream().collect(Collectors.toMap(source -> Tags.of("source", source.name()), value)));
    }

    private void byDestination(String name, String help, Status status, Function<Backlog, Number> value) {
        set(
                name,
                help,
                status.destinations().stream()
                        .collect(Collectors.toMap(backlog -> Tags.of("destination", backlog.destination()), value)));
    }

    private void set(String name, String help, List<?> counted) {
        set(name, help, Map.of(Tags.empty(), counted.size()));
    }

    private void set(String name, String help, Map<Tags, ? extends Number> values) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        values.forEach((tags, value) -> rows.add(MultiGauge.Row.of(tags, value)));
        gauges.computeIfAbsent(
                        name,
                        unused -> MultiGauge.builder(name).description(help).register(registry))
                .register(rows, true);
    }

    /** By state and severity, including those that have no alert. */
    private static Map<Tags, Integer> counts(OpenAlerts alerts) {
        Map<Tags, Integer> counts = new HashMap<>();
        for (AlertView.State state : AlertView.State.values()) {
            OpenAlerts inState = alerts.where(open -> open.state() == state);
            for (Severity severity : Severity.values()) {
                counts.put(
                        Tags.of("state", state.toString(), "severity", severity.toString()),
                        inState.where(open -> open.alert().severity() == severity)
                                .size());
            }
        }
        return counts;
    }
}
