package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A configuration, monitors and verdicts for tests of the alert logic. */
public final class Fixtures {
    private static final String CONFIG = """
            operators: [ops]
            sources:
              db: {type: duckdb}
            destinations:
              pager: {type: pagerduty, routing_key: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, url: 'http://127.0.0.1:9/pager', rate_limit: none}
              backup: {type: pagerduty, routing_key: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb, url: 'http://127.0.0.1:9/backup', rate_limit: none}
              ops: {type: pagerduty, routing_key: cccccccccccccccccccccccccccccccc, url: 'http://127.0.0.1:9/ops', rate_limit: none}
              chat: {type: slack, webhook_url: 'http://127.0.0.1:9/chat', rate_limit: none}
            """;

    private Fixtures() {}

    public static Config config(String more) {
        try {
            Path file = Files.writeString(Files.createTempFile("belfry", ".yaml"), CONFIG + more);
            try {
                return ConfigReader.read(file, name -> null);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each line is one monitor in flow style; it gets a table, and a criterion unless it has one. */
    public static MonitorIndex monitorIndex(Config config, String monitors) {
        String listed = monitors.lines()
                .map(line -> line.replace(", }", "}"))
                .map(line -> line.contains("what:")
                        ? line
                        : line.replaceFirst("\\{", "{what: {measure: max(depth), above: 10}, "))
                .collect(Collectors.joining("\n"));
        String defaults = monitors.contains("watch:") ? "" : "defaults: {which: {table: queues, by: [name]}}\n";
        String yaml = defaults + "monitors:\n" + listed;
        return new MonitorIndex(TestRules.of(config, yaml).monitors());
    }

    /** {@code key}, {@code key:state} or {@code key:state:value}. The state is a severity or a status. */
    public static Verdict verdict(String reading) {
        List<String> parts = List.of(reading.split(":", -1));
        String state = parts.size() > 1 ? parts.get(1) : "critical";
        BigDecimal value = new BigDecimal(parts.size() > 2 ? parts.get(2) : "1");
        Severity severity = Stream.of(Severity.values())
                .filter(known -> known.toString().equals(state))
                .findAny()
                .orElse(null);
        return new Verdict(
                Key.of("name", parts.get(0)),
                severity == null ? Verdict.Status.valueOf(state.toUpperCase(Locale.ROOT)) : Verdict.Status.BREACH,
                severity,
                value,
                () -> new Evidence(
                        "it is " + state, value.toString(), "10", Evidence.Band.NONE, null, null, List.of()));
    }

    public static Evaluation judged(Monitor monitor, Instant at, List<Verdict> verdicts) {
        return new Evaluation.Judged(
                monitor, at, verdicts, "it is gone", new Memory(at, Map.of(), Set.of(), null, null));
    }
}
