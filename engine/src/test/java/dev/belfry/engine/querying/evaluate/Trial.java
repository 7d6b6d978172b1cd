package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.plan.Warehouse;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.destinations.Log;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.RuleSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rules on a real database, evaluated once as {@code eval} does or again and again as the daemon does. */
final class Trial implements AutoCloseable {
    static final Instant NOON = Instant.parse("2024-03-02T12:00:00Z");

    final Warehouse warehouse;
    final Evaluator evaluator;
    final Map<MonitorId, Memory> memories = new HashMap<>();
    RuleSet rules = RuleSet.EMPTY;

    Trial(Warehouse.Kind kind, String setUp) {
        this(new Warehouse(kind, setUp));
    }

    Trial(Warehouse warehouse) {
        this.warehouse = warehouse;
        this.evaluator = new Evaluator(warehouse.readings);
    }

    /** Each is one monitor's keys in YAML's flow style, without {@code name} (m0, m1, ...) and {@code who}. */
    Trial monitors(String... monitors) {
        return monitors(List.of(monitors));
    }

    Trial monitors(List<String> monitors) {
        String yaml = IntStream.range(0, monitors.size())
                .mapToObj(i -> "  - {name: m" + i + ", who: oncall, " + monitors.get(i) + "}\n")
                .collect(Collectors.joining("", "monitors:\n", ""));
        rules = TestRules.of(withOncall(warehouse.config), yaml);
        return this;
    }

    List<Evaluation> evaluate(Instant at) {
        List<Monitor> due = new ArrayList<>(rules.monitors());
        rules.families()
                .forEach(family -> due.addAll(family.expander()
                        .expand(Families.rows(family, warehouse.sources))
                        .monitors()));
        List<Evaluation> evaluations = evaluator.evaluate(due, at, id -> memories.getOrDefault(id, Memory.EMPTY));
        for (Evaluation evaluation : evaluations) {
            if (evaluation instanceof Evaluation.Judged judged) {
                memories.put(judged.monitor().id(), judged.memory());
            }
        }
        return evaluations;
    }

    /** Such as "m0 tenant=acme BREACH 7200 critical", or "m0 FAILED" and the cause. */
    List<String> results(Instant at) {
        return evaluate(at).stream().flatMap(Trial::lines).toList();
    }

    List<Evidence> evidence(Instant at) {
        return evaluate(at).stream()
                .flatMap(evaluation -> ((Evaluation.Judged) evaluation).verdicts().stream())
                .map(verdict -> verdict.evidence().get())
                .toList();
    }

    /** As the alert logic does for an open alert. */
    void hold(Key key) {
        memories.replaceAll((id, memory) -> new Memory(memory.succeededAt(), memory.keys(), Set.of(key), null, null));
    }

    @Override
    public void close() {
        warehouse.close();
    }

    private static Stream<String> lines(Evaluation evaluation) {
        MonitorId id = evaluation.monitor().id();
        if (evaluation instanceof Evaluation.Failed failed) {
            return Stream.of(id.name() + (failed.sourceDown() ? " DOWN " : " FAILED ") + failed.cause());
        }
        return ((Evaluation.Judged) evaluation)
                .verdicts().stream()
                        .map(verdict -> Stream.of(
                                        id.name(),
                                        id.instance().with(verdict.key()),
                                        verdict.status(),
                                        ResultRow.spell(verdict.value()),
                                        verdict.severity())
                                .map(part -> Objects.toString(part, ""))
                                .filter(part -> !part.isEmpty())
                                .collect(Collectors.joining(" ")));
    }

    /** Rules may not read a writable source, so they are not told that the test writes to it. */
    private static Config withOncall(Config config) {
        SourceConfig db = config.sources().get("db");
        DestinationConfig oncall =
                new DestinationConfig("oncall", DestinationConfig.Type.LOG, null, List.of(), Deferred.of(new Log()));
        return new Config(
                config.home(),
                config.rules(),
                config.state(),
                config.timezone(),
                List.of(),
                null,
                config.web(),
                config.retention(),
                Map.of(
                        "db",
                        TestSources.source("db", db.syntax(), db.connection().get())),
                Map.of("oncall", oncall),
                Map.of(),
                List.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                null,
                Set.of());
    }
}
