package dev.belfry.engine.querying.source.call;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.querying.source.SourceException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class DeadlineCallTest {
    @Test
    void theCallerLeavesEvenIfItsOwnCodeNeverFinishesARow() {
        var call = new DeadlineCall<Boolean>();
        var entered = new CompletableFuture<Boolean>();
        var released = new CompletableFuture<Boolean>();
        var late = new SourceException(SourceException.Kind.TIMEOUT, "late");
        Supplier<Boolean> work = () -> {
            call.handOver(() -> {
                entered.complete(true);
                released.join();
            });
            return true;
        };

        assertThatThrownBy(() -> call.run(Duration.ZERO, work, () -> {
                    entered.join();
                    return late;
                }))
                .isSameAs(late);
        released.complete(true);
    }
}
