package dev.belfry.rules.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "90s, 1m 30s",
        "2h30m, 2h 30m",
        "30H, 1d 6h",
        "1w, 7d",
        "15 minutes, 15m",
        "1.5h, 1h 30m",
        "1 day 5s, 1d 5s",
        "0s, 0s",
        "250ms, 250ms"
    })
    void readsAndShows(String typed, String shown) {
        assertThat(Durations.format(Durations.parse(typed))).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"24", "", "h", "-1h", "1 month", "1h30", "1,5h", "999999999999w"})
    void refusesWhatIsAmbiguousOrAbsurd(String typed) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Durations.parse(typed))
                .withMessageContaining(typed);
    }

    @Property(seed = "1", tries = 200)
    void whatIsShownReadsBackWithinAnHour(@ForAll @IntRange(max = 100_000_000) int seconds) {
        Duration exact = Duration.ofSeconds(seconds);

        assertThat(Durations.parse(Durations.format(exact))).isBetween(exact.minusHours(1), exact);
    }

    @Property(seed = "1")
    void anyTextIsADurationOrIsRefused(
            @ForAll @Chars({'0', '1', '9', '.', ' ', 'h', 'm', 's', 'w', '-', '%'}) @StringLength(max = 8)
                    String text) {
        try {
            assertThat(Durations.parse(text).isNegative()).isFalse();
        } catch (IllegalArgumentException e) {
            assertThat(e).isExactlyInstanceOf(IllegalArgumentException.class).hasMessageContaining(text.strip());
        }
    }
}
