package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.Loaded;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link ActiveRules} in step with the rule files, rows and lineage that are stored. */
public final class LiveRules {
    private record Parsed(Map<String, String> texts, Loaded loaded) {}

    private record Expansion(List<Map<String, @Nullable String>> rows, Family.Instances instances) {}

    private final Config config;
    private final RuleReader reader;
    private final State state;
    private volatile @Nullable Parsed readLast;
    private Parsed parsed = new Parsed(Map.of(), new Loaded(RuleSet.EMPTY, List.of(), Map.of()));
    private IdentityHashMap<Family, Expansion> expansions = new IdentityHashMap<>();
    private long version = -1;
    private Map<String, Lineage> lineage = Map.of();
    private long lineageVersion = -1;
    private ActiveRules activeRules =
            ActiveRules.of(RuleSet.EMPTY, Set.of(), List.of(), Map.of(), family -> Optional.empty());

    public LiveRules(Config config, State state) {
        this.config = config;
        this.reader = new RuleReader(config);
        this.state = state;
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

    public MonitorIndex monitors() {
        return current().monitorIndex();
    }

    /** The monitors without looking at the state again: none at a start. */
    public synchronized MonitorIndex lastKnown() {
        return activeRules.monitorIndex();
    }

    Config config() {
        return config;
    }

    /** The result is kept, so that files which are then stored need not be read a second time. */
    Loaded read(RuleFiles files, Map<String, String> lastGood) {
        synchronized (reader) {
            Loaded loaded = reader.read(files, lastGood);
            readLast = new Parsed(loaded.accepted(), loaded);
            return loaded;
        }
    }

    /** Null unless these files have been read already. */
    synchronized @Nullable RuleSet rulesOf(State.Rules files) {
        return parsed.texts().equals(files.texts()) ? parsed.loaded().rules() : null;
    }

    /** @param kept gets the instances of each family, so that the next call need not make them again */
    ActiveRules activate(Loaded loaded, Set<String> broken, IdentityHashMap<Family, Expansion> kept) {
        return ActiveRules.of(
                loaded.rules(),
                broken,
                RuleTableRefresher.ownSlots(config),
                lineage(),
                family -> rowsOf(family).map(rows -> {
                    Expansion before = expansions.get(family);
                    Expansion expansion = before != null && before.rows().equals(rows)
                            ? before
                            : new Expansion(rows, family.expander().expand(rows));
                    kept.put(family, expansion);
                    return expansion.instances();
                }));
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

    private Parsed parse(Map<String, String> texts) {
        Parsed last = readLast;
        if (last != null && last.texts().equals(texts)) {
            return last;
        }
        return parsed.texts().equals(texts)
                ? parsed
                : new Parsed(texts, read(RuleFiles.of(texts), parsed.loaded().accepted()));
    }

    private Optional<List<Map<String, @Nullable String>>> rowsOf(Family family) {
        return family.rows() instanceof Family.Listed listed
                ? Optional.of(listed.rows())
                : Optional.ofNullable(state.rows().committed().get(ActiveRules.idOf(family)))
                        .map(State.ForEachRows::lastGood);
    }
}
