package dev.belfry.rules.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class VariablesTest {
    @Test
    void fillsKnownNamesOnceAndLeavesTheRest() {
        Map<String, String> values = Map.of("a", "${b} $1 \\", "b", "never");

        assertThat(Variables.fill("${a}, ${other}, $a, $$, ${2}", values::get))
                .isEqualTo("${b} $1 \\, ${other}, $a, $$, ${2}");
    }
}
