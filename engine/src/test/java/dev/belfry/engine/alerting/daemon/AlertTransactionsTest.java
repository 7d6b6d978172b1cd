package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertTransactionsTest {
    @Test
    void aBugInOneMonitorsStepBlocksNoOther(@TempDir Path home) {
        try (var node = new TestNode(home, "monitors: []")) {
            Engine engine = node.engine();
            var transactions = new AlertTransactions(
                    engine.config(),
                    engine.store(),
                    engine.sender(),
                    () -> engine.inForce().monitorIndex(),
                    engine::now,
                    effects -> {});
            List<String> blamed = new ArrayList<>();

            transactions.stepForEach(
                    List.of("a", "b", "bad", "c", "d"),
                    (machine, names) -> {
                        names.forEach(name -> machine.silence(new Silence(
                                name,
                                Selector.of(name),
                                "ops",
                                "test",
                                engine.now(),
                                engine.now().plusSeconds(1))));
                        if (names.contains("bad")) {
                            throw new IllegalStateException("expected by this test");
                        }
                    },
                    name -> name,
                    (machine, name) -> blamed.add(name));

            assertThat(engine.alertState().silences().committed()).containsOnlyKeys("a", "b", "c", "d");
            assertThat(blamed).containsExactly("bad");
        }
    }
}
