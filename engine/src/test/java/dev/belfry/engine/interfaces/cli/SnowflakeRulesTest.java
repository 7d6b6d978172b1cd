package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.evaluate.Instances;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.config.ConfigReader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rule tests of the Snowflake packs and of the example, with no account and no secret. */
class SnowflakeRulesTest {
    private static final Path EXAMPLE = Path.of("../examples/snowflake");

    @Test
    void everyPackFiresWhenItShouldAndOnlyThen() {
        Cli.Ran ran = new Cli(Path.of("src/test/resources/snowflake-packs")).run("test");

        assertThat(ran.exit()).as(ran.out() + ran.err()).isEqualTo(Exit.FINE);
    }

    @Test
    void theExampleIsValidAndPassesItsTests() {
        for (String command : List.of("check", "test")) {
            Cli.Ran ran = new Cli(EXAMPLE).run(command);
            assertThat(ran.exit()).as(ran.out() + ran.err()).isEqualTo(Exit.FINE);
        }
    }

    @Test
    void theMonitorsOfThePipelineLogRunOnJsonLines() {
        Config config = ConfigReader.read(EXAMPLE.resolve("belfry.yaml"), name -> null);
        List<Family> onFiles = TestRules.inFolder(config).families().stream()
                .filter(family -> family.source().equals("files"))
                .toList();

        try (Sources sources = new Sources(config)) {
            List<Monitor> monitors = Instances.of(new RuleSet(List.of(), onFiles, List.of()), sources)
                    .monitors();
            assertThat(new Evaluator(sources, new JavaPredicates(EXAMPLE))
                            .evaluate(monitors, Cli.NOW, id -> Memory.EMPTY))
                    .map(evaluation -> evaluation.monitor().id() + " "
                            + ((Evaluation.Judged) evaluation).verdicts().get(0).status())
                    .containsExactlyInAnyOrder(
                            "tenant-late on files (tenant=acme) BREACH",
                            "tenant-late on files (tenant=globex) OK",
                            "step-failed on files (tenant=acme) BREACH",
                            "step-failed on files (tenant=globex) OK");
        }
    }
}
