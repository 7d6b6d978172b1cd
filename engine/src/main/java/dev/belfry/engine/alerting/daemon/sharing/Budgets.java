package dev.belfry.engine.alerting.daemon.sharing;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adds up each team's statement time by day, over all nodes and restarts. */
public final class Budgets {
    private static final String NOTE = "statement time of ";
    private static final Duration SAVED_EVERY = Duration.ofMinutes(1);
    private static final int MOST_NAMES = 3;

    private record Account(LocalDate day, String team) {}

    private final Config config;
    private final State state;
    private final InstantSource clock;
    private final Map<Account, Map<String, Duration>> unsaved = new HashMap<>();
    private Instant savedAt;

    public Budgets(Config config, State state, InstantSource clock) {
        this.config = config;
        this.state = state;
        this.clock = clock;
        this.savedAt = clock.instant();
    }

    /** The same runner, with each of its statements charged. */
    Statement.Runner charging(Statement.Runner runner) {
        if (config.teams().isEmpty()) {
            return runner;
        }
        return (source, statement, eachRow) -> {
            long began = System.nanoTime();
            try {
                return runner.run(source, statement, eachRow);
            } finally {
                charge(statement.monitors(), Duration.ofNanos(System.nanoTime() - began));
            }
        };
    }

    /** Does work that belongs to one rule, and charges its time to the rule's team. */
    <T> T charging(@Nullable String team, String rule, Supplier<T> work) {
        long began = System.nanoTime();
        try {
            return work.get();
        } finally {
            add(today(), team, rule, Duration.ofNanos(System.nanoTime() - began));
        }
    }

    /** Divides one statement's time equally among the monitors in it. The operator's part is not counted. */
    public void charge(Collection<Monitor> monitors, Duration took) {
        Duration share = Duration.ofNanos(took.toNanos() / Math.max(1, monitors.size()));
        LocalDate today = today();
        monitors.forEach(monitor -> add(today, monitor.origin().team(), monitor.name(), share));
    }

    public LocalDate today() {
        return LocalDate.ofInstant(clock.instant(), config.timezone());
    }

    /** What is stored, and what this node has yet to store. */
    public TeamUsage usageOf(String team) {
        synchronized (unsaved) {
            TeamUsage usage = parse(state.notes().committed().get(NOTE + team));
            for (LocalDate day : List.of(today().minusDays(1), today())) {
                Map<String, Duration> more = unsaved.get(new Account(day, team));
                usage = more == null ? usage : usage.plus(day, more);
            }
            return usage;
        }
    }

    /** Writes once a minute, unless told to write now. A crash loses that minute's count. */
    public synchronized void save(boolean now) {
        if (!now && Duration.between(savedAt, clock.instant()).abs().compareTo(SAVED_EVERY) < 0) {
            return;
        }
        savedAt = clock.instant();
        Map<Account, Map<String, Duration>> taken;
        synchronized (unsaved) {
            taken = Map.copyOf(unsaved);
            unsaved.clear();
        }
        try {
            if (!taken.isEmpty()) {
                state.change(handle -> taken.entrySet().stream()
                        .sorted(Map.Entry.comparingByKey(Comparator.comparing(Account::day)))
                        .forEach(entry -> store(entry.getKey(), entry.getValue())));
            }
        } catch (StoreException e) {
            taken.forEach(
                    (account, times) -> times.forEach((rule, time) -> add(account.day(), account.team(), rule, time)));
            throw e;
        }
    }

    private void store(Account account, Map<String, Duration> times) {
        String note = NOTE + account.team();
        state.notes().put(note, StoredJson.write(parse(state.notes().get(note)).plus(account.day(), times)));
    }

    /** What to tell each team whose budget for today is spent. It goes by what is stored, on which all nodes agree. */
    public Map<Key, Fault.Finding> spent() {
        Map<Key, Fault.Finding> findings = new LinkedHashMap<>();
        LocalDate today = today();
        for (Team team : config.teams().values()) {
            Duration budget = team.budget();
            TeamUsage usage = budget == null
                    ? TeamUsage.NONE
                    : parse(state.notes().committed().get(NOTE + team.name()));
            if (budget != null && usage.on(today).compareTo(budget) > 0) {
                List<String> names = usage.costliestOn(today, MOST_NAMES).stream()
                        .map(Map.Entry::getKey)
                        .toList();
                String message =
                        "the team %s has spent today's budget of %s of statement time, most of all on %s. Nothing is stopped";
                findings.put(
                        Fault.of(team.name(), Key.EMPTY),
                        Fault.Finding.of(
                                message.formatted(team.name(), Durations.format(budget), String.join(", ", names))));
            }
        }
        return findings;
    }

    private void add(LocalDate day, @Nullable String team, String rule, Duration time) {
        if (team != null) {
            synchronized (unsaved) {
                unsaved.computeIfAbsent(new Account(day, team), unused -> new HashMap<>())
                        .merge(rule, time, Duration::plus);
            }
        }
    }

    private static TeamUsage parse(@Nullable String note) {
        return note == null ? TeamUsage.NONE : StoredJson.read(note, TeamUsage.class);
    }
}
