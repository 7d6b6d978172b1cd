package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.Schemas;
import dev.belfry.rules.yaml.Document;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Type;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Reads each {@code *.test.yaml} of a rules folder. */
public final class TestFiles {
    private static final Type<Fields> TYPE = TestKeys.FILE.type();

    private final Config config;
    private final RuleIndex rules;

    public TestFiles(Config config, RuleSet rules) {
        this.config = config;
        this.rules = new RuleIndex(rules);
    }

    public static String schema() {
        return Schemas.json("Belfry rule tests", TYPE);
    }

    /**
     * The tests that have no mistake.
     *
     * @param file its path within the rules folder
     * @param problems gets every mistake
     */
    public List<RuleTest> read(String file, String text, Collection<Problem> problems) {
        ReadContext reading = new ReadContext(problems);
        Node root = new Document(file, text, reading).root();
        Fields shared = root == null ? null : TYPE.read(root, reading);
        if (shared == null) {
            return List.of();
        }
        return shared.validOr(TestKeys.TESTS, List.of()).stream()
                .flatMap(own -> Stream.ofNullable(
                        reading.attempt(own.at(), () -> new TestReader(shared, own, config, rules).read())))
                .toList();
    }
}
