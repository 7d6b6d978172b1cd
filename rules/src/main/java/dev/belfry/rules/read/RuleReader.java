package dev.belfry.rules.read;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import java.util.Map;

/** Reads rule files against the operator's configuration. */
public final class RuleReader {
    private final Config config;
    private final JavaPredicates java;

    public RuleReader(Config config) {
        this.config = config;
        this.java = new JavaPredicates(config.plugins());
    }

    /**
     * A file with errors falls back to its last good text, and the others load.
     *
     * @param lastGood the {@link Loaded#accepted} of the load before; empty for the first
     */
    public Loaded read(RuleFiles files, Map<String, String> lastGood) {
        return new FolderLoad(config, java, files, lastGood).run();
    }
}
