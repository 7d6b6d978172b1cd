package dev.belfry.engine.querying.plan.session;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyMemoryTest {
    private static final long SMALL_HEAP = 256 << 20;

    @Test
    void theMostKeysOfAMonitorFitASmallHeap() {
        assertThatCode(() -> add(100_000, 400)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({"400000, 8", "4000, 20000"})
    void manyKeysOrLongOnesAreRefused(int keys, int length) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> add(keys, length))
                .withMessageContaining("a quarter of the heap");
    }

    private static void add(int keys, int length) {
        KeyMemory memory = new KeyMemory(SMALL_HEAP);
        List<String> key = List.of("x".repeat(length));
        IntStream.range(0, keys).forEach(i -> memory.add(key));
    }
}
