package dev.belfry.engine.interfaces.web.console;

import dev.belfry.engine.alerting.alert.Ancestors;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.chart.Backfill;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.daemon.view.RuleDraft;
import dev.belfry.engine.alerting.daemon.view.Search;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.replay.Backtest;
import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.engine.alerting.replay.tune.Tuner;
import dev.belfry.engine.alerting.replay.tune.Tuning;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.interfaces.web.page.BacktestPage;
import dev.belfry.engine.interfaces.web.page.EditorPage;
import dev.belfry.engine.querying.evaluate.Instances;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.Loaded;
import dev.belfry.rules.read.RuleReader;
import io.javalin.http.TooManyRequestsResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;

/** The queries that the console's buttons send to a source. One runs at a time, and is stopped after a minute. */
public final class Queries {
    private static final Duration LONGEST = Duration.ofMinutes(1);

    private static final int MOST_MONITORS = 200;
    private static final Duration LONGEST_SPAN = Duration.ofDays(90);

    private final Config config;
    private final Sources sources;
    private final InstantSource clock;
    private final ChartStore chartStore;
    private final RuleReader reader;
    private final Semaphore turn = new Semaphore(1);

    public Queries(Engine engine, ChartStore chartStore) {
        this.config = engine.config();
        this.sources = engine.sources();
        this.clock = engine::now;
        this.chartStore = chartStore;
        this.reader = new RuleReader(config);
    }

    synchronized Loaded check(RuleDraft draft) {
        if (draft.length() > EditorPage.MOST_CHARACTERS) {
            throw new Refusal("the console tries up to 100,000 characters; for more, use `belfry backtest`");
        }
        return draft.read(reader);
    }

    /** @param only the name of one of its monitors, or empty for all */
    BacktestPage backtest(RuleDraft draft, String only, Duration span) {
        Loaded loaded = check(draft);
        if (!loaded.errors().isEmpty()) {
            throw new Refusal("correct the errors first");
        }
        if (span.compareTo(LONGEST_SPAN) > 0) {
            throw new Refusal("the console looks back up to 90 days; for more, use `belfry backtest`");
        }
        return alone(deadline -> {
            List<Monitor> all = instances(loaded.rules());
            Predicate<Monitor> wanted =
                    monitor -> only.isEmpty() || monitor.name().equals(only);
            List<Monitor> chosen = all.stream().filter(wanted).toList();
            if (chosen.isEmpty() || chosen.size() > MOST_MONITORS) {
                throw new Refusal(
                        "the console tries 1 to " + MOST_MONITORS + " monitors, and this makes " + chosen.size());
            }
            Instant now = clock.instant();
            List<Monitor> running = draft.replaced().stream().filter(wanted).toList();
            Outcome after = replay(chosen, draft.inForceWith(all), now.minus(span), now, deadline);
            if (running.isEmpty() || running.size() > MOST_MONITORS) {
                return new BacktestPage(after, null);
            }
            return new BacktestPage(after, replay(running, draft.inForce(), now.minus(span), now, deadline));
        });
    }

    private Outcome replay(List<Monitor> chosen, MonitorIndex all, Instant from, Instant to, Instant deadline) {
        return new Backtest(config, sources, new JavaPredicates(config.plugins()), all.lineage())
                .run(
                        chosen,
                        Ancestors.in(all, chosen),
                        from,
                        to,
                        at -> requireTime(deadline, "choose a shorter span, or use `belfry backtest`"));
    }

    Tuning tune(Views views, String name) {
        List<Monitor> chosen = views.monitors().named(name);
        if (chosen.isEmpty()) {
            throw Refusal.notFound("no monitor is called " + name);
        }
        if (chosen.size() > MOST_MONITORS) {
            throw new Refusal("the console tunes up to " + MOST_MONITORS + " instances; for more, use `belfry tune`");
        }
        List<Firing> marked = views.marks(name);
        Instant now = clock.instant();
        var tuner = new Tuner(
                config,
                chosen,
                Ancestors.in(new MonitorIndex(List.copyOf(views.monitors().all())), chosen),
                Tuner.usualStart(marked, now),
                now);
        return alone(deadline -> tuner.run(
                new Backtest(config, sources, new JavaPredicates(config.plugins())),
                marked,
                at -> requireTime(deadline, "use `belfry tune`")));
    }

    /** @param text the page's search. If it matches some instances or sources, only they are read */
    void readHistory(Visibility visibility, String name, String text) {
        List<Monitor> all = visibility.monitors().named(name).stream()
                .filter(Backfill::suits)
                .toList();
        if (all.isEmpty()) {
            throw Refusal.notFound("no monitor with `slo` or `per` is called " + name);
        }
        List<Monitor> chosen = new Search(text).narrow(all);
        alone(deadline -> {
            for (Monitor monitor : chosen) {
                requireTime(deadline, "what was read is kept; search for a source or tenant to read only that");
                chartStore.readHistory(monitor);
            }
            return chosen.size();
        });
    }

    void readCost(Visibility visibility, String source) {
        alone(deadline -> {
            chartStore.costs().read(visibility, source);
            return source;
        });
    }

    private List<Monitor> instances(RuleSet rules) {
        Instances instances = Instances.of(rules, sources);
        if (!instances.faults().isEmpty()) {
            throw new Refusal(instances.faults().get(0).toString());
        }
        return instances.monitors();
    }

    /** Runs the work unless another query is running, and passes it the time by which it must stop. */
    private <T> T alone(Function<Instant, T> work) {
        if (!turn.tryAcquire()) {
            throw new TooManyRequestsResponse("someone's query is still running; try again in a moment");
        }
        try {
            return work.apply(clock.instant().plus(LONGEST));
        } catch (SourceException | IllegalArgumentException e) {
            throw new Refusal(config.scrub(String.valueOf(e.getMessage())));
        } finally {
            turn.release();
        }
    }

    private void requireTime(Instant deadline, String advice) {
        if (clock.instant().isAfter(deadline)) {
            throw new Refusal("stopped after a minute; " + advice);
        }
    }
}
