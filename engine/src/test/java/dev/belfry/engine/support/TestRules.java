package dev.belfry.engine.support;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import java.util.Map;

/** Rules that a test expects to have no error. */
public final class TestRules {
    private TestRules() {}

    public static RuleSet of(Config config, String yaml) {
        return read(config, RuleFiles.of(Map.of("rules.yaml", yaml)));
    }

    public static RuleSet inFolder(Config config) {
        return read(config, RuleFiles.scan(config.rules()));
    }

    private static RuleSet read(Config config, RuleFiles files) {
        return new RuleReader(config).read(files, Map.of()).strict();
    }
}
