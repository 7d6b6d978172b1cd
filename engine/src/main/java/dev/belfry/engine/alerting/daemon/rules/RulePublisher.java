package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.engine.alerting.store.history.AuditEntry;
import dev.belfry.engine.support.Lists;
import dev.belfry.notifiers.text.Ids;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.RuleTable;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.RowPath;
import dev.belfry.rules.read.Loaded;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.yaml.Place;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores this node's rule files, which puts them in force on every node. Each broken file keeps its last good version.
 * One thread at a time may use it.
 */
public final class RulePublisher {
    private static final Logger LOG = LoggerFactory.getLogger(RulePublisher.class);
    private static final Pattern BETWEEN_NAMES = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_. -]+");
    private static final int VERSIONS_REMEMBERED = 20;

    private final Store store;
    private final State state;
    private final Config config;
    private final LiveRules rules;
    private final InstantSource clock;
    private @Nullable RuleFiles own;

    public RulePublisher(Store store, LiveRules rules, InstantSource clock) {
        this.store = store;
        this.state = store.state();
        this.config = rules.config();
        this.rules = rules;
        this.clock = clock;
    }

    /** An old node that restarts in the middle of a deploy does not bring back files that were replaced. */
    public void offer(RuleFiles folder) {
        String version = versionOf(folder);
        store.nodes().setRulesVersion(version);
        state.refresh();
        if (own == null
                && store.database().isShared()
                && state.rules().versions().indexOf(version) > 0) {
            LOG.warn("the cluster has newer rule files than this node, and they stay in force while any node has them");
        } else {
            repeatUntil(() -> publish(folder, state.rules()));
        }
        own = folder;
    }

    /** Publishes this node's files if no running node has those that are in force, as after a rollback. */
    public boolean takeOverIfAbandoned() {
        State.Rules before = state.rules();
        return own != null
                && store.database().isShared()
                && before.versions().stream().limit(1).noneMatch(store.nodes()::anyHasRules)
                && publish(own, before);
    }

    /** Puts the new rows of rule tables in force, beside the files that are. */
    public void publishRows(Map<String, State.RuleTableRows> rows) {
        repeatUntil(() -> {
            State.Rules before = state.rules();
            return publish(RuleFiles.of(ofFiles(before.texts())), rows, before, (texts, errors) -> {
                // Only the files' good versions are stored, so what is wrong with the present ones is not found again.
                errors.putAll(ofFiles(before.errors()));
                return new State.Rules(texts, errors, before.stranded(), before.versions());
            });
        });
    }

    /** The mistakes for which some of these monitors would stop running, were the folder loaded now. It stores nothing. */
    public List<String> whatWouldStop(MonitorIndex running) {
        State.Rules before = state.rules();
        Loaded loaded = read(
                missingIfEmptied(RuleFiles.scan(config.rules()), before),
                state.ruleTables().committed(),
                before);
        ActiveRules trial = rules.activate(loaded, Set.of(), new IdentityHashMap<>());
        Set<String> files = new HashSet<>();
        Set<String> causes = new LinkedHashSet<>();
        for (Monitor monitor : running.all()) {
            if (!trial.hasRule(monitor.name())) {
                files.add(monitor.origin().file());
            }
            Optional.ofNullable(trial.badRows().get(monitor.id())).ifPresent(causes::add);
        }
        loaded.errors().stream()
                .filter(problem -> files.contains(problem.file()))
                .forEach(problem -> causes.add(problem.toString()));
        return List.copyOf(causes);
    }

    private static void repeatUntil(BooleanSupplier published) {
        while (!published.getAsBoolean()) {
            LOG.debug("another node has stored rules meanwhile, so they are read again");
        }
    }

    private boolean publish(RuleFiles folder, State.Rules before) {
        List<String> versions = Stream.concat(Stream.of(versionOf(folder)), before.versions().stream())
                .distinct()
                .limit(VERSIONS_REMEMBERED)
                .toList();
        return publish(
                missingIfEmptied(folder, before),
                Map.of(),
                before,
                (texts, errors) -> new State.Rules(texts, errors, namedIn(folder, errors.keySet()), versions));
    }

    /**
     * Reading takes long, so it is done outside the transaction.
     *
     * @param toStore gets the good version of each file, and the errors of the broken ones
     * @return false if another node has published meanwhile, and nothing was stored
     */
    private boolean publish(
            RuleFiles files,
            Map<String, State.RuleTableRows> freshRows,
            State.Rules before,
            BiFunction<Map<String, String>, Map<String, String>, State.Rules> toStore) {
        long tablesVersion = state.ruleTables().version();
        Map<String, State.RuleTableRows> rows = new HashMap<>(state.ruleTables().committed());
        rows.putAll(freshRows);
        Loaded loaded = read(files, rows, before);
        loaded.problems().forEach(problem -> LOG.warn("{}", problem));
        State.Rules next = toStore.apply(loaded.accepted(), errorsOf(loaded, rows));
        List<AuditEntry> changes =
                new RuleChanges(config, clock.instant()).between(before, rules.rulesOf(before), next, loaded.rules());
        return state.write(handle -> {
            if (!state.rules().equals(before) || state.ruleTables().version() != tablesVersion) {
                return false;
            }
            freshRows.forEach(state.ruleTables()::put);
            state.publish(next);
            store.nodes().announce();
            store.audit().add(changes);
            return true;
        });
    }

    private Loaded read(RuleFiles folder, Map<String, State.RuleTableRows> rows, State.Rules before) {
        RuleFiles files = folder;
        for (RuleTable table : config.ruleTables().values()) {
            files = files.withRows(
                    table,
                    rows.getOrDefault(table.name(), State.RuleTableRows.NONE).texts());
        }
        return rules.read(files, before.texts());
    }

    private Map<String, String> errorsOf(Loaded loaded, Map<String, State.RuleTableRows> rows) {
        Map<String, String> errors = new TreeMap<>();
        Lists.grouped(loaded.errors(), Problem::file)
                .forEach((file, own) -> errors.put(file, String.join("\n", Lists.mapped(own, Problem::toString))));
        for (RuleTable table : config.ruleTables().values()) {
            String trouble =
                    rows.getOrDefault(table.name(), State.RuleTableRows.NONE).trouble();
            if (trouble != null) {
                errors.put(table.fileOf(""), RowPath.shown(table.fileOf("")) + ": " + trouble);
            }
        }
        return errors;
    }

    /** A deploy or a mount may leave the folder empty for a while, and that must not resolve every alert. */
    private RuleFiles missingIfEmptied(RuleFiles folder, State.Rules before) {
        if (!folder.rules().isEmpty()
                || !folder.unreadable().isEmpty()
                || ofFiles(before.texts()).isEmpty()) {
            return folder;
        }
        String cause =
                "the rules folder is suddenly empty, so the last good rules stay; if that is meant, add a file with monitors: []";
        return new RuleFiles(
                Map.of(),
                Map.of(),
                Map.of("", Place.startOf(config.rules().toString()).error(cause)));
    }

    /** The monitors with open alerts that these files mention. */
    private Set<String> namedIn(RuleFiles folder, Set<String> files) {
        return files.stream()
                .flatMap(file -> BETWEEN_NAMES.splitAsStream(folder.rules().getOrDefault(file, "")))
                .map(String::strip)
                .filter(state.alertState().alertsByMonitor().committed()::containsKey)
                .collect(Collectors.toSet());
    }

    private static Map<String, String> ofFiles(Map<String, String> byPath) {
        Map<String, String> files = new TreeMap<>(byPath);
        files.keySet().removeIf(RowPath::isRow);
        return files;
    }

    private static String versionOf(RuleFiles files) {
        return Ids.of(StoredJson.write(List.of(
                new TreeMap<>(files.rules()), new TreeSet<>(files.unreadable().keySet()))));
    }
}
