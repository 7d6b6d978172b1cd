package dev.belfry.engine.interfaces.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    private static final Instant NOW = Instant.parse("2024-03-01T02:00:00Z");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-01",
                "2024-03-01T00:00:00Z",
                "2024-03-01 00:00",
                "2024-03-01T09:00+09:00",
                "1 Mar 2024",
                "-2h"
            })
    void aTimeWithoutAnOffsetIsUtc(String text) {
        assertThat(Times.instant(text, NOW)).isEqualTo("2024-03-01T00:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"01/03/2024", "2024-02-30", "1709251200", "+999999999-01-01T00:00Z", ""})
    void anythingElseIsRefusedWithAnExample(String text) {
        assertThatThrownBy(() -> Times.instant(text, NOW)).hasMessageContaining("write it as 2024-03-01T10:00:00Z");
    }
}
