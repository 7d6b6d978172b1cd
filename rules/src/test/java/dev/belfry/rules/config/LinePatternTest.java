package dev.belfry.rules.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinePatternTest {
    @Test
    void onlyNamedGroupsCapture() {
        assertThat(LinePattern.parse("(?<job_id>\\d+)(, |;)\\((?P<log.level>[^[(]+)\\)[[:alpha:]]{2} {a}\\++"))
                .isEqualTo(new LinePattern(
                        "(\\d+)(?:, |;)\\(([^[(]+)\\)[[:alpha:]]{2} {a}\\++", List.of("job_id", "log.level")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            (\\d+) .*          ; named group
            (?<a>.) (?<A>.)    ; name of its own
            (?<a>.             ; Unclosed group
            (?<a>[a-z)         ; Unclosed
            (?<a>.)(?!x)       ; lookaround
            (?<=x)(?<a>.)      ; lookaround
            (?<a>.)\\1         ; backreference
            (?<a>.*+)          ; possessive
            """)
    void aMistakeIsNamed(String pattern, String words) {
        assertThatThrownBy(() -> LinePattern.parse(pattern)).hasMessageContaining(words);
    }
}
