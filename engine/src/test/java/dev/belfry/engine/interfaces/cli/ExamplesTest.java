package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.Cli.Ran;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExamplesTest {
    /** The folder {@code ci} holds a workflow and no rules. */
    static List<Path> examples() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("../examples"))) {
            return folders.filter(Files::isDirectory)
                    .filter(folder -> !folder.endsWith("ci"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("examples")
    void isValidAndHasRuleTestsThatPass(Path folder) {
        for (String command : List.of("check", "test")) {
            Ran ran = new Cli(folder).run(command);

            assertThat(ran.exit()).as(ran.out() + ran.err()).isEqualTo(Exit.FINE);
        }
    }
}
