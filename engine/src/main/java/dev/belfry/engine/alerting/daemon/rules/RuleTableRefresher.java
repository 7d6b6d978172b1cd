package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.daemon.sharing.SourceShares;
import dev.belfry.engine.alerting.schedule.Slot;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.querying.evaluate.Families;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.RuleTable;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the rule tables. It does so after a source's runs and on one connection, so a slow table delays no page. */
public final class RuleTableRefresher {
    private static final Logger LOG = LoggerFactory.getLogger(RuleTableRefresher.class);
    private static final Duration USUAL_INTERVAL = Duration.ofMinutes(1);
    private static final Duration WAREHOUSE_INTERVAL = Duration.ofMinutes(15);

    private final Config config;
    private final State state;
    private final Sources sources;
    private final SourceShares shares;
    private final Executor aside;
    private final Consumer<Map<String, State.RuleTableRows>> changed;
    private final Map<String, Instant> lastAsked = new ConcurrentHashMap<>();
    private final Set<String> beingRead = ConcurrentHashMap.newKeySet();

    /** @param changed gets the tables whose rows, or what is wrong with them, differ from what is stored */
    public RuleTableRefresher(
            Config config,
            State state,
            Sources sources,
            SourceShares shares,
            Executor aside,
            Consumer<Map<String, State.RuleTableRows>> changed) {
        this.config = config;
        this.state = state;
        this.sources = sources;
        this.shares = shares;
        this.aside = aside;
        this.changed = changed;
    }

    /** For a source that no monitor reads yet. Snowflake is asked seldom, since each read wakes a warehouse. */
    static List<Slot> ownSlots(Config config) {
        return config.ruleTables().values().stream()
                .map(table -> {
                    Team team = config.teamOf(table.fileOf(""));
                    boolean billed = Objects.requireNonNull(config.sources().get(table.source()))
                                    .syntax()
                            == Syntax.SNOWFLAKE;
                    Duration every = billed ? WAREHOUSE_INTERVAL : team == null ? USUAL_INTERVAL : team.minEvery();
                    return new Slot(table.source(), new Schedule.Every(every));
                })
                .toList();
    }

    public void refreshAll() {
        config.ruleTables().values().stream().map(RuleTable::source).distinct().forEach(this::refresh);
    }

    /** Several of a source's schedules may fall on one instant, and then share one read. */
    public void refresh(String source, Instant at) {
        if (!config.ruleTables().isEmpty() && !at.equals(lastAsked.put(source, at))) {
            refresh(source);
        }
    }

    private void refresh(String source) {
        List<RuleTable> tables = config.ruleTables().values().stream()
                .filter(table -> table.source().equals(source))
                .toList();
        if (!tables.isEmpty() && beingRead.add(source)) {
            aside.execute(() -> {
                try {
                    refreshNow(tables);
                } finally {
                    beingRead.remove(source);
                }
            });
        }
    }

    /** The changes go in force together, since each time takes a reading of all the rules. */
    private void refreshNow(List<RuleTable> tables) {
        Map<String, State.RuleTableRows> fresh = new HashMap<>();
        for (RuleTable table : tables) {
            State.RuleTableRows rows = read(table);
            if (!rows.equals(stored(table))) {
                fresh.put(table.name(), rows);
            }
        }
        if (!fresh.isEmpty()) {
            changed.accept(fresh);
        }
    }

    private State.RuleTableRows read(RuleTable table) {
        try {
            Map<String, String> texts = shares.run(
                    table.team(),
                    "rule table " + table.name(),
                    List.of(table.source()),
                    false,
                    () -> Families.texts(table, sources));
            return texts.isEmpty() && !stored(table).texts().isEmpty()
                    ? lastGood(
                            table,
                            "it suddenly has no rows",
                            "To stop the last monitor, keep its row and set enabled to false")
                    : new State.RuleTableRows(texts, null);
        } catch (SourceException e) {
            LOG.warn("the rule table {} cannot be read from {}: {}", table.name(), table.source(), e.getMessage());
            // A source that is down has an alert of its own, if any monitor reads it.
            boolean told = e.kind() == SourceException.Kind.UNREACHABLE
                    && state.alertState().runs().committed().keySet().stream()
                            .anyMatch(id -> id.source().equals(table.source()));
            return told ? stored(table) : lastGood(table, "its query fails", "For the cause: belfry check --connect");
        }
    }

    /** Call it after the query, during which another node may have stored newer rows. */
    private State.RuleTableRows lastGood(RuleTable table, String cause, String advice) {
        Map<String, String> texts = stored(table).texts();
        String outcome = texts.isEmpty() ? ", so it adds no monitor. " : ", so its last good rows stay in force. ";
        return new State.RuleTableRows(texts, cause + outcome + advice);
    }

    private State.RuleTableRows stored(RuleTable table) {
        return state.ruleTables().committed().getOrDefault(table.name(), State.RuleTableRows.NONE);
    }
}
