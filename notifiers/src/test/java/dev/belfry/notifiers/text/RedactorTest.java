package dev.belfry.notifiers.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RedactorTest {
    @Test
    void onlyAVeryShortSecretIsLeftInsideLongerWords() {
        var redactor = new Redactor(List.of("x", "a.secret"));

        assertThat(redactor.clean("next: x, %3Da.secrets")).isEqualTo("next: ***, %3D***s");
    }
}
