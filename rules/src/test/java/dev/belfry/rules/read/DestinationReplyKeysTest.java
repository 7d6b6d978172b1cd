package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.destinations.Email;
import dev.belfry.rules.destinations.PagerDuty;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DestinationReplyKeysTest {
    private static final String OAUTH =
            "oauth: {token_url: 'https://id.example.com/token', client_id: belfry, client_secret: hidden}";

    @TempDir
    Path home;

    @Test
    void pagerDutysRestApiFollowsTheRegion() throws IOException {
        var pager = (PagerDuty) read("type: pagerduty, routing_key: k, region: eu, api_token: t")
                .settings()
                .get();

        assertThat(pager.api())
                .isEqualTo(new PagerDuty.Api(new Secret("t"), "https://api.eu.pagerduty.com", Duration.ofSeconds(30)));
    }

    @Test
    void teamsIsPacedAsItsFlowBotIs() throws IOException {
        assertThat(read("type: msteams, webhook_url: 'https://example.com/flow'")
                        .rateLimit())
                .isEqualTo(new DestinationConfig.RateLimit(25, Duration.ofMinutes(5)));
    }

    @Test
    void oauthLogsInAsTheSender() throws IOException {
        var mail = (Email) read("type: email, host: h, from: 'Belfry <b@example.com>', " + OAUTH)
                .settings()
                .get();

        assertThat(mail.user()).isEqualTo("b@example.com");
        assertThat(mail.toString()).doesNotContain("hidden");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "type: pagerduty, routing_key: k, poll: 10s | needs api_token",
                "type: slack, webhook_url: 'https://example.com/hook', app_token: x | buttons need a bot",
                "type: email, host: h, from: b@example.com, user: u, password: p, " + OAUTH + " | do not go together"
            })
    void aKeyThatCouldDoNothingIsRefused(String settings, String words) {
        assertThatThrownBy(() -> read(settings)).hasMessageContaining(words);
    }

    private DestinationConfig read(String settings) throws IOException {
        Path file = Files.writeString(home.resolve("belfry.yaml"), "destinations:\n  out: {" + settings + "}\n");
        return ConfigReader.read(file, name -> null).destinations().get("out");
    }
}
