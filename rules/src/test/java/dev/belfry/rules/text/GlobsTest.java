package dev.belfry.rules.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GlobsTest {
    @Test
    void agreesWithARegularExpression() {
        var random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String glob = text(random, "ab*");
            String name = text(random, "abB");
            String regex = glob.replace("*", ".*");
            assertThat(Globs.matches(glob, name)).as("%s on %s", glob, name).isEqualTo(name.matches(regex));
            assertThat(Globs.matches(glob, name, true)).isEqualTo(name.matches("(?i)" + regex));
        }
    }

    private static String text(Random random, String letters) {
        return random.ints(random.nextInt(7), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
