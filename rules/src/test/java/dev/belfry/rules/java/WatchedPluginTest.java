package dev.belfry.rules.java;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WatchedPluginTest {
    private final CompletableFuture<Boolean> entered = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private Instant now = Instant.EPOCH;
    private final RowPredicate plugin = new WatchedPlugin(
            "com.acme.Check",
            (row, at) -> !row.bool("hangs") || (entered.complete(true) && released.join()),
            () -> now);

    @Test
    void aPluginIsNotCalledWhileAnEarlierCallIsOverdue() {
        CompletableFuture<Boolean> stuck = CompletableFuture.supplyAsync(() -> test(true));
        entered.join();
        assertThat(test(false)).isTrue();

        now = now.plusSeconds(11);
        assertThatThrownBy(() -> test(false)).hasMessageContaining("com.acme.Check has been stuck");

        released.complete(true);
        stuck.join();
        assertThat(test(false)).isTrue();
    }

    private boolean test(boolean hangs) {
        return plugin.test(new Columns(List.of("hangs")).row(column -> hangs), Instant.EPOCH);
    }
}
