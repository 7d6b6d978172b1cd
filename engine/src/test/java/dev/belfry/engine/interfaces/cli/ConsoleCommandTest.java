package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.Daemon;
import dev.belfry.engine.interfaces.web.WebServer;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleCommandTest {
    @Test
    void itPrintsALinkAtThePublicAddressThatHoldsNoToken(@TempDir Path home) throws IOException {
        var cli = new Cli(home).file("belfry.yaml", """
                operators: [ops]
                web: {listen: '127.0.0.1:0', url: 'https://belfry.example.com'}
                sources: {db: {type: duckdb}}
                destinations: {ops: {type: log}}
                """);
        try (var daemon = new Daemon(ConfigReader.read(home.resolve("belfry.yaml"), name -> null));
                var web = new WebServer(daemon)) {
            String token = Files.readString(home.resolve("state/token")).strip();

            Cli.Ran ran = cli.variable("BELFRY_URL", "http://127.0.0.1:" + web.port())
                    .variable("BELFRY_TOKEN", token)
                    .run("console");

            assertThat(ran.out())
                    .matches("https://belfry.example.com/login#\\S+\n")
                    .doesNotContain(token);
        }
    }
}
