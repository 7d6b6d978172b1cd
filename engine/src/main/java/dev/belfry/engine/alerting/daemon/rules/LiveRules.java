package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.history.AuditEntry;
import dev.belfry.engine.alerting.store.history.AuditLog;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.RuleTable;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.RowPath;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.Loaded;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import dev.belfry.rules.yaml.Place;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes a node's rule files to the state, and keeps what is {@link ActiveRules} in step with what is stored there. */
public final class LiveRules {
    private static final Logger LOG = LoggerFactory.getLogger(LiveRules.class);

    private static final Pattern BETWEEN_NAMES = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_. -]+");

    private record Parsed(Map<String, String> texts, Loaded loaded) {}

    private record Next(Loaded loaded, State.Rules rules) {}

    private record Expansion(List<Map<String, @Nullable String>> rows, Family.Instances instances) {}

    private final Config config;
    private final RuleReader reader;
    private final State state;
    private final AuditLog audit;
    private final InstantSource clock;
    private volatile @Nullable Parsed published;
    private Parsed parsed = new Parsed(Map.of(), new Loaded(RuleSet.EMPTY, List.of(), Map.of()));
    private IdentityHashMap<Family, Expansion> expansions = new IdentityHashMap<>();
    private long version = -1;
    private Map<String, Lineage> lineage = Map.of();
    private long lineageVersion = -1;
    private ActiveRules activeRules =
            ActiveRules.of(RuleSet.EMPTY, Set.of(), List.of(), Map.of(), family -> Optional.empty());

    public LiveRules(Config config, Store store, InstantSource clock) {
        this.config = config;
        this.reader = new RuleReader(config);
        this.state = store.state();
        this.audit = store.audit();
        this.clock = clock;
    }

    /** Makes these the files of the whole cluster. Each broken one keeps its last good version. */
    void publish(RuleFiles folder, List<String> versions) {
        publish(Map.of(), before -> {
            Loaded loaded = readWithRows(missingIfEmptied(folder, before), Map.of(), before);
            Map<String, String> errors = errorsOf(loaded, Map.of());
            Set<String> stranded = namedIn(errors.keySet().stream()
                    .map(file -> folder.rules().getOrDefault(file, ""))
                    .toList());
            return new Next(loaded, new State.Rules(loaded.accepted(), errors, stranded, versions));
        });
    }

    /** A deploy or a mount may leave the folder empty for a while, and that must not resolve every alert. */
    private RuleFiles missingIfEmptied(RuleFiles folder, State.Rules before) {
        if (!folder.rules().isEmpty()
                || !folder.unreadable().isEmpty()
                || ofFiles(before.texts()).isEmpty()) {
            return folder;
        }
        Problem emptied = Place.startOf(config.rules().toString())
                .error(
                        "the rules folder is suddenly empty, so the last good rules stay; if that is meant, add a file with monitors: []");
        return new RuleFiles(Map.of(), Map.of(), Map.of("", emptied));
    }

    /** The mistakes for which some of these monitors would stop running, were the folder loaded now. It stores nothing. */
    public List<String> whatWouldStop(MonitorIndex running) {
        State.Rules before = state.rules();
        Loaded loaded = readWithRows(missingIfEmptied(RuleFiles.scan(config.rules()), before), Map.of(), before);
        ActiveRules trial = activate(loaded, Set.of(), new IdentityHashMap<>());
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

    /** Puts the new rows of rule tables in force, beside the files that are. */
    public void publish(Map<String, State.RuleTableRows> rows) {
        publish(rows, before -> {
            Loaded loaded = readWithRows(RuleFiles.of(ofFiles(before.texts())), rows, before);
            Map<String, String> errors = errorsOf(loaded, rows);
            // Only the files' good versions are stored, so what is wrong with the present ones is not found again.
            errors.putAll(ofFiles(before.errors()));
            return new Next(loaded, new State.Rules(loaded.accepted(), errors, before.stranded(), before.versions()));
        });
    }

    /** Reading takes long, so it is done outside the transaction, and again if another node has published meanwhile. */
    private void publish(Map<String, State.RuleTableRows> rows, Function<State.Rules, Next> read) {
        boolean done = false;
        while (!done) {
            long tables = state.ruleTables().version();
            State.Rules before = state.rules();
            Next next = read.apply(before);
            next.loaded().problems().forEach(problem -> LOG.warn("{}", problem));
            List<AuditEntry> changes = new RuleChanges(config, clock.instant())
                    .between(
                            before,
                            knownRules(before),
                            next.rules(),
                            next.loaded().rules());
            published = new Parsed(next.loaded().accepted(), next.loaded());
            done = state.write(handle -> {
                if (!state.rules().equals(before) || state.ruleTables().version() != tables) {
                    return false;
                }
                rows.forEach(state.ruleTables()::put);
                state.publish(next.rules());
                audit.add(changes);
                return true;
            });
        }
    }

    private Loaded readWithRows(RuleFiles folder, Map<String, State.RuleTableRows> fresh, State.Rules before) {
        RuleFiles files = folder;
        for (RuleTable table : config.ruleTables().values()) {
            files = files.withRows(table, rowsOf(table, fresh).texts());
        }
        return read(files, before.texts());
    }

    private Map<String, String> errorsOf(Loaded loaded, Map<String, State.RuleTableRows> fresh) {
        Map<String, String> errors = loaded.errors().stream()
                .collect(Collectors.groupingBy(
                        Problem::file, TreeMap::new, Collectors.mapping(Problem::toString, Collectors.joining("\n"))));
        for (RuleTable table : config.ruleTables().values()) {
            Optional.ofNullable(rowsOf(table, fresh).trouble())
                    .ifPresent(
                            trouble -> errors.put(table.fileOf(""), RowPath.shown(table.fileOf("")) + ": " + trouble));
        }
        return errors;
    }

    private State.RuleTableRows rowsOf(RuleTable table, Map<String, State.RuleTableRows> fresh) {
        return fresh.getOrDefault(
                table.name(), state.ruleTables().committed().getOrDefault(table.name(), State.RuleTableRows.NONE));
    }

    private static Map<String, String> ofFiles(Map<String, String> byPath) {
        Map<String, String> files = new TreeMap<>(byPath);
        files.keySet().removeIf(RowPath::isRow);
        return files;
    }

    /** Null at a start, when reading the former files only for the audit trail would double its time. */
    private synchronized @Nullable RuleSet knownRules(State.Rules files) {
        return parsed.texts().equals(files.texts()) ? parsed.loaded().rules() : null;
    }

    /** The monitors with open alerts that these texts mention. */
    private Set<String> namedIn(List<String> texts) {
        Set<String> words = texts.stream()
                .flatMap(BETWEEN_NAMES::splitAsStream)
                .map(String::strip)
                .collect(Collectors.toSet());
        return state.alertState().alertsByMonitor().committed().keySet().stream()
                .filter(words::contains)
                .collect(Collectors.toSet());
    }

    /** The team that owns a file; null for the operator. */
    @Nullable
    String ownerOf(String file) {
        return config.ownerOf(file);
    }

    /** Without reading anything: empty at a start. */
    public synchronized ActiveRules lastKnown() {
        return activeRules;
    }

    public synchronized ActiveRules current() {
        long stored = state.rulesVersion();
        if (stored != version) {
            State.Rules files = state.rules();
            parsed = parse(files.texts());
            Set<String> broken = new HashSet<>(files.errors().keySet());
            parsed.loaded().errors().forEach(problem -> broken.add(problem.file()));
            var kept = new IdentityHashMap<Family, Expansion>();
            activeRules = activate(parsed.loaded(), broken, kept);
            expansions = kept;
            version = stored;
        }
        return activeRules;
    }

    /** Graphs are made again only when lineage has changed, and not with each new row of a {@code for_each}. */
    private Map<String, Lineage> lineage() {
        long stored = state.lineage().version();
        if (stored != lineageVersion) {
            lineage = Lineage.bySource(config, state.lineage().committed());
            lineageVersion = stored;
        }
        return lineage;
    }

    private ActiveRules activate(Loaded loaded, Set<String> broken, IdentityHashMap<Family, Expansion> kept) {
        return ActiveRules.of(
                loaded.rules(),
                broken,
                RuleTableRefresher.ownSlots(config),
                lineage(),
                family -> rowsOf(family).map(rows -> expand(family, rows, kept)));
    }

    private Parsed parse(Map<String, String> texts) {
        Parsed own = published;
        if (own != null && own.texts().equals(texts)) {
            return own;
        }
        return parsed.texts().equals(texts)
                ? parsed
                : new Parsed(texts, read(RuleFiles.of(texts), parsed.loaded().accepted()));
    }

    private Loaded read(RuleFiles files, Map<String, String> lastGood) {
        synchronized (reader) {
            return reader.read(files, lastGood);
        }
    }

    private Optional<List<Map<String, @Nullable String>>> rowsOf(Family family) {
        return family.rows() instanceof Family.Listed listed
                ? Optional.of(listed.rows())
                : Optional.ofNullable(state.rows().committed().get(ActiveRules.idOf(family)))
                        .map(State.ForEachRows::lastGood);
    }

    private Family.Instances expand(
            Family family, List<Map<String, @Nullable String>> rows, IdentityHashMap<Family, Expansion> kept) {
        Expansion before = expansions.get(family);
        Expansion expansion = before != null && before.rows().equals(rows)
                ? before
                : new Expansion(rows, family.expander().expand(rows));
        kept.put(family, expansion);
        return expansion.instances();
    }
}
