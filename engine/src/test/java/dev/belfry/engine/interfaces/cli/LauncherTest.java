package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped script, with a stand-in for the JVM that prints its arguments and leaves a file behind. */
class LauncherTest {
    private static final String JAVA = """
            #!/bin/sh
            for word; do
                echo "$word"
                case $word in -Djava.io.tmpdir=*) touch "${word#*=}/native.so" ;; esac
            done
            """;

    private Path home;

    @BeforeEach
    void install(@TempDir Path folder) throws IOException {
        home = Files.createDirectories(folder.toRealPath().resolve("two words/bin"))
                .getParent();
        Files.copy(Path.of("../deploy/bin/belfry"), home.resolve("bin/belfry"));
        Files.createSymbolicLink(home.resolve("link"), Path.of("bin/belfry"));
        Files.writeString(home.resolve("bin/java"), JAVA);
        Files.setPosixFilePermissions(home.resolve("bin/java"), PosixFilePermissions.fromString("rwx------"));
        Files.createDirectory(home.resolve("tmp"));
    }

    @Test
    void findsItsLibrariesThroughALinkAndPassesArgumentsUntouched() throws Exception {
        assertThat(launch("", "eval", "a b", "*")).endsWith("-jar", home + "/lib/belfry.jar", "eval", "a b", "*");
    }

    @Test
    void theOperatorMayChooseAnotherCollector() throws Exception {
        assertThat(launch("", "run")).contains("-XX:+UseSerialGC");
        assertThat(launch("-XX:+UseG1GC -Xmx4g", "run"))
                .contains("-XX:+UseG1GC", "-Xmx4g")
                .doesNotContain("-XX:+UseSerialGC");
    }

    @Test
    void removesWhatEndedProcessesLeftButNotWhatALiveOneUses() throws Exception {
        launch("", "run");
        Path ended = temporary().get(0);
        String ofThisProcess = ended.getFileName()
                .toString()
                .replaceFirst("\\d+(\\.\\w+)$", ProcessHandle.current().pid() + "$1");
        Path live = Files.createDirectory(ended.resolveSibling(ofThisProcess));
        assertThat(ended.resolve("native.so")).exists();

        launch("", "run");

        assertThat(temporary()).hasSize(2).contains(live).doesNotContain(ended);
    }

    private List<Path> temporary() throws IOException {
        try (Stream<Path> folders = Files.list(home.resolve("tmp"))) {
            return folders.toList();
        }
    }

    private List<String> launch(String javaOptions, String... arguments) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of("sh", home.resolve("link").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        home.toString(),
                        "TMPDIR",
                        home + "/tmp",
                        "BELFRY_LIB",
                        "",
                        "BELFRY_JAVA_OPTS",
                        javaOptions));
        Process process = builder.start();
        List<String> lines = process.inputReader(StandardCharsets.UTF_8).lines().toList();
        assertThat(process.waitFor()).as("%s", lines).isZero();
        return lines;
    }
}
