package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrerequisiteChecksTest {
    private static final String NEEDY = TestNode.DEEP + """
                needs:
                  - what: the queue b to be reported
                    query: select name from queues
                    has: {NAME: B}
                    fix: turn on the report of b
            """;

    @TempDir
    Path home;

    @Test
    void theOperatorsHearOfAnUnmetNeedOnceAndOfItsEndWithinAnHour() {
        try (TestNode node = new TestNode(home, NEEDY)) {
            assertThat(node.look()).containsExactly("trigger ops belfry:need-unmet");
            assertThat(node.last().summary())
                    .contains("deep on db needs the queue b to be reported. To meet that: turn on the report of b");
            assertThat(node.restart().minute()).isEmpty();

            assertThat(node.depths("b,0").minute()).isEmpty();
            assertThat(after(node, Duration.ofHours(1))).containsExactly("resolve ops belfry:need-unmet");

            assertThat(after(node.depths("a,0"), Duration.ofHours(23))).isEmpty();
            assertThat(after(node, Duration.ofHours(1))).containsExactly("trigger ops belfry:need-unmet");
        }
    }

    @Test
    void aNeedThatIsRemovedIsOver() {
        try (TestNode node = new TestNode(home, NEEDY)) {
            node.look();
            assertThat(node.reload(TestNode.DEEP).restart().minute()).containsExactly("resolve ops belfry:need-unmet");
        }
    }

    private static List<String> after(TestNode node, Duration span) {
        node.world().now = node.world().now.plus(span);
        return node.minute();
    }
}
