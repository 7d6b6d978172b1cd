package dev.belfry.engine.querying.criteria.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.criteria.Span;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class StreaksTest {
    private static final Instant FIRST = Instant.parse("2024-03-01T10:00:00.000250Z");
    private static final Instant LAST = FIRST.plusSeconds(600);

    @Test
    void aStreakIncludesItsFirstAndItsLastMicrosecond() {
        Streaks streaks = new Streaks(Duration.ofMinutes(15));
        streaks.add(Span.micros(FIRST.minusSeconds(7_200)), Span.micros(FIRST.minusSeconds(7_000)));
        streaks.add(Span.micros(FIRST), Span.micros(LAST));

        assertThat(streaks.touches(FIRST.minusSeconds(60), FIRST)).isTrue();
        assertThat(streaks.touches(FIRST.minusSeconds(60), FIRST.minusNanos(1_000)))
                .isFalse();
        assertThat(streaks.touches(LAST, LAST.plusSeconds(60))).isTrue();
        assertThat(streaks.touches(LAST.plusNanos(1_000), LAST.plusSeconds(60))).isFalse();
        assertThat(streaks.beginBy(FIRST.minusSeconds(7_200))).isTrue();
        assertThat(streaks.beginBy(FIRST.minusSeconds(7_201))).isFalse();
    }
}
