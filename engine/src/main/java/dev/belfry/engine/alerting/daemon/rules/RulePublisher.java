package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.rules.read.RuleFiles;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when this node's rule files become those of the cluster. A change always does. But an old node that restarts
 * in mid-deploy must not bring back files that were replaced, so those count only once no node holds the newer ones,
 * which is a rollback.
 */
public final class RulePublisher {
    private static final Logger LOG = LoggerFactory.getLogger(RulePublisher.class);
    private static final String HELD = "rules held";
    private static final int VERSIONS_REMEMBERED = 20;
    // Counted and not timed, so that an outage of the state is no silence of the other nodes.
    private static final int LOOKS_UNTIL_ABANDONED = 6;

    private final State state;
    private final LiveRules rules;
    private final boolean shared;
    private @Nullable RuleFiles own;
    private String ownVersion = "";
    private @Nullable String lastHeld;
    private int quietLooks;

    public RulePublisher(Store store, LiveRules rules) {
        this.state = store.state();
        this.shared = store.database().isShared();
        this.rules = rules;
    }

    public synchronized void offer(RuleFiles files) {
        state.refresh();
        String version = versionOf(files);
        List<String> versions = state.rules().versions();
        if (shared && own == null && versions.indexOf(version) > 0) {
            LOG.warn("the cluster has newer rule files than this node, and they stay in force while any node has them");
        } else {
            rules.publish(
                    files,
                    Stream.concat(Stream.of(version), versions.stream())
                            .distinct()
                            .limit(VERSIONS_REMEMBERED)
                            .toList());
        }
        own = files;
        ownVersion = version;
        quietLooks = 0;
    }

    /**
     * Tells the other nodes that this one holds the files in force, if it does.
     *
     * @return this node's files, once they differ from those in force and no node holds those any more
     */
    public synchronized Optional<RuleFiles> look() {
        if (!shared) {
            return Optional.empty();
        }
        state.refresh();
        if (state.rules().versions().indexOf(ownVersion) == 0) {
            state.change(handle -> state.notes().put(HELD, UUID.randomUUID().toString()));
        }
        String held = state.notes().committed().get(HELD);
        quietLooks = Objects.equals(held, lastHeld) ? quietLooks + 1 : 0;
        lastHeld = held;
        return quietLooks < LOOKS_UNTIL_ABANDONED ? Optional.empty() : Optional.ofNullable(own);
    }

    private static String versionOf(RuleFiles files) {
        String all = StoredJson.write(List.of(
                new TreeMap<>(files.rules()), new TreeSet<>(files.unreadable().keySet())));
        return UUID.nameUUIDFromBytes(all.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
