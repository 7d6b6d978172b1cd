package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** What the daemon does for its files between evaluations. */
class FileFollowingTest extends NodeScenario {
    private static final String FAILED = "name: failed, " + JOBS + ", what: {sql: status = 'FAILED', window: 1h}";

    @Test
    void theOperatorsHearOfALineThatIsLeftOutOnceThroughARestart() {
        start("name: deep, " + DEPTH).depths("a,0", "b", "c,0");
        assertThat(node.minutes(2)).containsExactly("10:01 trigger ops belfry:lines-left-out");
        assertThat(world.heard.get(0).notification().summary()).contains("line 3 of", "queues.csv");

        assertThat(node.restart().minutes(2)).isEmpty();
        assertThat(node.depths("a,0", "b,0").minute()).containsExactly("resolve ops belfry:lines-left-out");
    }

    @Test
    void aLogThatIsDeletedBetweenTwoRunsIsStillJudged() throws IOException {
        start(FAILED + ", every: 10m")
                .reconfigure("runs.csv", "{path: runs.csv, format: csv}")
                .restart();
        node.minute();
        node.runs("10:01,export,FAILED").minute();
        Files.delete(home.resolve("runs.csv"));
        node.write("runs.csv", "ts,job,status\n").restart();

        assertThat(node.minutes(8)).singleElement().asString().endsWith("trigger pager export");
    }
}
