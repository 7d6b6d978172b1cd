package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.alert.Ancestors;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.Refusal;
import dev.belfry.engine.alerting.daemon.chart.Backfill;
import dev.belfry.engine.alerting.replay.Backtest;
import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.engine.interfaces.web.page.BacktestPage;
import dev.belfry.engine.querying.cost.CostQuestion;
import dev.belfry.engine.querying.evaluate.Instances;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.Loaded;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import io.javalin.http.TooManyRequestsResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The work that someone asks of a source from the console: one piece at a time, and not for long. */
final class Queries {
    private static final Duration LONGEST = Duration.ofMinutes(1);
    private static final int MOST_CHARACTERS = 100_000;
    private static final int MOST_MONITORS = 200;
    private static final Duration LONGEST_SPAN = Duration.ofDays(90);

    private final Engine engine;
    private final Backfill backfill;
    private final RuleReader reader;
    private final Semaphore turn = new Semaphore(1);

    Queries(Engine engine, Backfill backfill) {
        this.engine = engine;
        this.backfill = backfill;
        this.reader = new RuleReader(engine.config());
    }

    /** Reads the text as if it were the only rule file. */
    synchronized Loaded check(String yaml) {
        if (yaml.length() > MOST_CHARACTERS) {
            throw new Refusal("the console tries up to 100,000 characters; for more, use `belfry backtest`");
        }
        return reader.read(RuleFiles.of(Map.of("rules.yaml", yaml)), Map.of());
    }

    /** @param only the name of one of its monitors, or empty for all */
    BacktestPage backtest(String yaml, String only, Duration span) {
        Loaded loaded = check(yaml);
        if (!loaded.errors().isEmpty()) {
            throw new Refusal("correct the errors first");
        }
        if (span.compareTo(LONGEST_SPAN) > 0) {
            throw new Refusal("the console looks back up to 90 days; for more, use `belfry backtest`");
        }
        return alone(deadline -> {
            List<Monitor> all = instances(loaded.rules());
            List<Monitor> chosen = all.stream()
                    .filter(monitor -> only.isEmpty() || monitor.name().equals(only))
                    .toList();
            if (chosen.isEmpty() || chosen.size() > MOST_MONITORS) {
                throw new Refusal(
                        "the console tries 1 to " + MOST_MONITORS + " monitors, and this makes " + chosen.size());
            }
            Instant now = engine.now();
            Outcome outcome = new Backtest(
                            engine.config(),
                            engine.sources(),
                            new JavaPredicates(engine.config().plugins()))
                    .run(
                            chosen,
                            parents(chosen, all),
                            now.minus(span),
                            now,
                            at -> requireTime(deadline, "choose a shorter span, or use `belfry backtest`"));
            return new BacktestPage(outcome);
        });
    }

    /** @param text if some instances or sources hold it, only they are read */
    void readHistory(String name, String text) {
        List<Monitor> all = engine.inForce().monitorIndex().named(name).stream()
                .filter(Backfill::suits)
                .toList();
        if (all.isEmpty()) {
            throw Refusal.notFound("no monitor with `slo` or `per` is called " + name);
        }
        String wanted = text.toLowerCase(Locale.ROOT);
        List<Monitor> matching = all.stream()
                .filter(monitor -> (monitor.id().instance() + " " + monitor.source())
                        .toLowerCase(Locale.ROOT)
                        .contains(wanted))
                .toList();
        List<Monitor> chosen = matching.isEmpty() ? all : matching;
        alone(deadline -> {
            for (Monitor monitor : chosen) {
                requireTime(deadline, "what was read is kept; search for a source or tenant to read only that");
                backfill.read(monitor);
            }
            return chosen.size();
        });
    }

    void readCost(String source) {
        CostQuestion question = backfill.costQuestions().get(source);
        if (question == null) {
            throw Refusal.notFound(source + " is not Snowflake, and no cost report names it");
        }
        alone(deadline -> {
            backfill.readCost(source, question);
            return source;
        });
    }

    private List<Monitor> instances(RuleSet rules) {
        Instances instances = Instances.of(rules, engine.sources());
        if (!instances.faults().isEmpty()) {
            throw new Refusal(instances.faults().get(0).toString());
        }
        return instances.monitors();
    }

    private static List<Monitor> parents(List<Monitor> chosen, List<Monitor> all) {
        return Ancestors.of(
                chosen,
                chosen.stream().map(Monitor::name).collect(Collectors.toSet()),
                names -> all.stream()
                        .filter(monitor -> names.contains(monitor.name()))
                        .toList());
    }

    private <T> T alone(Function<Instant, T> work) {
        if (!turn.tryAcquire()) {
            throw new TooManyRequestsResponse("someone's query is still running; try again in a moment");
        }
        try {
            return work.apply(engine.now().plus(LONGEST));
        } catch (SourceException | IllegalArgumentException e) {
            throw new Refusal(engine.config().scrub(String.valueOf(e.getMessage())));
        } finally {
            turn.release();
        }
    }

    private void requireTime(Instant deadline, String advice) {
        if (engine.now().isAfter(deadline)) {
            throw new Refusal("stopped after a minute; " + advice);
        }
    }
}
