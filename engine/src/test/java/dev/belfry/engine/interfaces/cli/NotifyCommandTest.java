package dev.belfry.engine.interfaces.cli;

import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.matchingJsonPath;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class NotifyCommandTest {
    private static final String KEY = "k".repeat(32);

    @RegisterExtension
    static final WireMockExtension PAGER = WireMockExtension.newInstance()
            .options(options().bindAddress("127.0.0.1").dynamicPort())
            .build();

    private Cli cli;

    @BeforeEach
    void configure(@TempDir Path home) {
        cli = new Cli(home).file("belfry.yaml", """
                destinations:
                  oncall: {type: pagerduty, routing_key: %s, url: "http://127.0.0.1:%d/enqueue"}
                """.formatted(KEY, PAGER.getPort()));
    }

    @Test
    void pagesAndThenResolvesTheSameIncident() throws IOException {
        PAGER.stubFor(post("/enqueue").willReturn(status(202)));

        Cli.Ran ran = cli.run("notify", "oncall");

        assertThat(ran).isEqualTo(new Cli.Ran(Exit.FINE, "oncall: trigger delivered\noncall: resolve delivered\n", ""));
        String incident = new ObjectMapper()
                .readTree(PAGER.getAllServeEvents().get(0).getRequest().getBody())
                .get("dedup_key")
                .asText();
        for (String action : List.of("trigger", "resolve")) {
            PAGER.verify(
                    1,
                    postRequestedFor(urlEqualTo("/enqueue"))
                            .withRequestBody(matchingJsonPath("$.event_action", equalTo(action)))
                            .withRequestBody(matchingJsonPath("$.dedup_key", equalTo(incident))));
        }
    }

    @Test
    void aRefusalFailsWithItsCauseAndWithoutTheKey() {
        PAGER.stubFor(post("/enqueue").willReturn(status(400).withBody("Invalid routing key " + KEY)));

        Cli.Ran ran = cli.run("notify", "oncall");

        assertThat(ran.exit()).isEqualTo(Exit.FAILED);
        assertThat(ran.out()).hasLineCount(1).contains("trigger failed", "400").doesNotContain(KEY);
    }

    @Test
    void aTypoGetsASuggestion() {
        assertThat(cli.run("notify", "oncal"))
                .isEqualTo(new Cli.Ran(Exit.BAD_USAGE, "", "belfry: unknown destination \"oncal\"; try \"oncall\"\n"));
    }
}
