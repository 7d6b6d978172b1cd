package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.web.TwoTeams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginCommandTest {
    @TempDir
    Path home;

    @Test
    void commandsActAsWhoeverLoggedInUntilTheyLogOut() throws IOException {
        try (var teams = new TwoTeams(home.resolve("server"))) {
            teams.minute();
            Cli cli = new Cli(home).variable("HOME", home.toString());
            Path saved = home.resolve(".config/belfry/login");

            Cli.Ran login = cli.answering(asked -> teams.codeFor(
                            asked.substring(asked.indexOf("/sign-in")).strip(), "ads-member"))
                    .run("login", teams.url() + "/");

            assertThat(login.out()).isEqualTo("Logged in as ads-member@example.com, of ads.\n");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(saved)))
                    .isEqualTo("rw-------");
            assertThat(cli.run("status").out()).contains("banners").doesNotContain("salaries");
            cli.run("ack", "*", "--by", "someone else");
            assertThat(cli.run("audit", "acknowledged").out())
                    .contains("ads-member@example.com", "sign-in", "ads-deep")
                    .doesNotContain("someone else", "hr");
            assertThat(cli.run("console").out()).isEqualTo("http://belfry.example.com/sign-in\n");

            String old = Files.readString(saved);
            assertThat(cli.run("logout").exit()).isEqualTo(Exit.FINE);
            assertThat(saved).doesNotExist();
            Files.writeString(saved, old);
            assertThat(cli.run("status").err()).contains("has ended; run `belfry login` again");
            assertThat(cli.variable("BELFRY_URL", "http://127.0.0.1:9")
                            .run("status")
                            .err())
                    .contains("needs BELFRY_TOKEN");
        }
    }
}
