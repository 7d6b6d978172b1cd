package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Signals reach a whole process, so the daemon gets one of its own. */
class RunCommandTest {
    private static final String CONFIG = """
            operators: [ops]
            web: {listen: '127.0.0.1:%s'}
            destinations: {ops: {type: log}}
            """;

    @TempDir
    Path home;

    @Test
    void aReloadThatCannotStartKeepsTheDaemonAndAStopIsClean() throws IOException, InterruptedException {
        Cli cli = new Cli(home).file("belfry.yaml", CONFIG.formatted(0)).file("rules/none.yaml", "monitors: []");
        Process daemon = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Belfry.class.getName(),
                        "run")
                .directory(home.toFile())
                .redirectError(home.resolve("log").toFile())
                .start();
        try {
            untilLogged("ready");
            try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                cli.file("belfry.yaml", CONFIG.formatted(taken.getLocalPort()));
                untilLogged("has changed; to put it in force, run: kill -HUP " + daemon.pid());
                signal("HUP", daemon);
                untilLogged("the former one stays", "is the address in use?", "ready", "a restart would fail");
            }
            signal("HUP", daemon);
            untilLogged("the former one stays", "ready", "starting again", "ready", "the configuration is in force");

            signal("TERM", daemon);

            assertThat(daemon.waitFor()).isZero();
            untilLogged("stopped");
        } finally {
            daemon.destroyForcibly();
        }
    }

    @Test
    void refusesToRunWithNobodyToTellOfItsOwnTrouble() {
        Cli cli = new Cli(home).file("belfry.yaml", "destinations: {ops: {type: log}}");

        assertThat(cli.run("run").err()).contains("operators");
        assertThat(cli.run("status").err()).contains("no daemon has run");
    }

    private static void signal(String name, Process process) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    private void untilLogged(String... texts) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(home.resolve("log"))
                        .content(StandardCharsets.UTF_8)
                        .containsSubsequence(texts));
    }
}
