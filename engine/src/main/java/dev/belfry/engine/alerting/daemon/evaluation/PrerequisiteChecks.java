package dev.belfry.engine.alerting.daemon.evaluation;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.rules.LiveRules;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.querying.evaluate.Prerequisites;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Prerequisite;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tests each source's {@code needs} daily, just after a run of a monitor that has some, while its warehouse is awake. */
public final class PrerequisiteChecks {
    private static final Logger LOG = LoggerFactory.getLogger(PrerequisiteChecks.class);
    private static final Duration WHILE_MET = Duration.ofDays(1);
    private static final Duration OTHERWISE = Duration.ofHours(1);

    private record Tested(Set<Prerequisite> needs, Instant until) {}

    private final LiveRules rules;
    private final AlertState alerts;
    private final Sources sources;
    private final AlertTransactions transactions;
    private final InstantSource clock;
    private final Executor aside;
    private final Map<String, Tested> tested = new HashMap<>();

    public PrerequisiteChecks(
            LiveRules rules,
            AlertState alerts,
            Sources sources,
            AlertTransactions transactions,
            InstantSource clock,
            Executor aside) {
        this.rules = rules;
        this.alerts = alerts;
        this.sources = sources;
        this.transactions = transactions;
        this.clock = clock;
        this.aside = aside;
    }

    public void after(List<Evaluation> round) {
        MonitorIndex index = rules.monitors();
        round.stream()
                .map(Evaluation::monitor)
                .filter(monitor -> !monitor.needs().isEmpty())
                .map(Monitor::source)
                .distinct()
                .forEach(source -> {
                    Set<Prerequisite> needs = Prerequisites.of(index.on(source)).keySet();
                    if (beginIfDue(source, needs)) {
                        aside.execute(() -> test(source, index.on(source), needs));
                    }
                });
        closeWhatNobodyNeeds(index);
    }

    private synchronized boolean beginIfDue(String source, Set<Prerequisite> needs) {
        Tested last = tested.get(source);
        if (last != null && last.needs().equals(needs) && clock.instant().isBefore(last.until())) {
            return false;
        }
        keep(source, needs, OTHERWISE);
        return true;
    }

    private synchronized void keep(String source, Set<Prerequisite> needs, Duration span) {
        tested.put(source, new Tested(needs, clock.instant().plus(span)));
    }

    private void test(String source, List<Monitor> monitors, Set<Prerequisite> needs) {
        Map<Key, Fault.Finding> causes = new LinkedHashMap<>();
        try {
            Prerequisites.unmet(sources.get(source), monitors)
                    .forEach(unmet ->
                            causes.putIfAbsent(Key.of("need", unmet.what()), Fault.Finding.of(unmet.message())));
        } catch (SourceException e) {
            LOG.warn("the needs of the monitors on {} could not be tested: {}", source, e.getMessage());
            return;
        }
        transactions.report(Fault.NEED_UNMET, source, () -> causes);
        keep(source, needs, causes.isEmpty() ? WHILE_MET : OTHERWISE);
    }

    private void closeWhatNobodyNeeds(MonitorIndex index) {
        for (Alert alert : alerts.alertsOf(Fault.NEED_UNMET.monitorName()).alerts()) {
            String source = alert.monitor().source();
            if (Prerequisites.of(index.on(source)).isEmpty()) {
                keep(source, Set.of(), OTHERWISE);
                transactions.report(Fault.NEED_UNMET, source, Map::of);
            }
        }
    }
}
