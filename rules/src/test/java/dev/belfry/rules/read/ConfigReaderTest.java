package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.rules.config.Action;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.DestinationConfig.RateLimit;
import dev.belfry.rules.config.Maintenance;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.destinations.Email;
import dev.belfry.rules.destinations.PagerDuty;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.read.config.ConfigReader;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.time.Cron;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigReaderTest {
    static final String FULL = """
            rules: monitors
            state: {url: "jdbc:postgresql://127.0.0.1/belfry?password=in-url", user: belfry, password: state-pw}
            timezone: europe/paris
            operators: pd
            heartbeat: http://127.0.0.1/ping/0123456789abcdef
            retention: 30d
            web: {listen: "[::1]:9000", url: "https://belfry.example.com/", token: web-token, read_token: look-token}
            sources:
              snow:
                type: snowflake
                account: acme
                user: BELFRY
                url: http://127.0.0.1:1
                warehouse: W
                role: R
                database: D
                schema: S
                private_key_file: keys/us.p8
                private_key_password: ${KEY_PASSWORD}
                timeout: 5m
                connections: 2
                properties: {tracing: "off", proxyPassword: proxy-pw}
              big: {type: bigquery, project: acme, max_bytes_billed: 1.5 TiB, writable: true}
              logs:
                type: duckdb
                init: setup.sql
                tables:
                  runs: logs/*.jsonl
                  eu: {path: eu.csv, date_format: "%d/%m/%Y", decimal: ",", types: {id: varchar}}
            destinations:
              pd: {type: pagerduty, routing_key: routing-key, region: eu}
              mail: {type: email, host: h, tls: implicit, from: Belfry <b@Example.com>, to: a@example.org, rate_limit: 10/5m}
              hook: {type: webhook, url: "http://127.0.0.1/h", headers: {Authorization: Bearer bearer-token}, secret: 'a$b$$c$${d}'}
              topic: {type: sns, topic_arn: "arn:aws:sns:eu-west-1:123456789012:alerts"}
              log: {type: log}
            maintenance:
              - {monitors: ["billing-*"], cron: 0 2 * * 0, for: 2h}
            actions:
              clear: {source: big, sql: "call clear(${tenant})"}
              poke: {http: {url: "${POKE_URL}"}}
            """;

    @Test
    void readsEveryKey() {
        Config config = Estate.config(FULL, Map.of("KEY_PASSWORD", "key-pw"));
        Path home = config.home();

        assertThat(config.rules()).isEqualTo(home.resolve("monitors"));
        assertThat(config.timezone()).isEqualTo(ZoneId.of("Europe/Paris"));
        assertThat(config.retention()).hasDays(30);
        assertThat(config.operators()).containsExactly(Recipient.parse("pd"));
        assertThat(config.web().get())
                .isEqualTo(new Config.Web(
                        "::1",
                        9000,
                        "https://belfry.example.com",
                        new Secret("web-token"),
                        new Secret("look-token"),
                        null,
                        List.of()));
        assertThat(config.sources().get("snow"))
                .isEqualTo(new SourceConfig(
                        "snow",
                        Syntax.SNOWFLAKE,
                        Duration.ofMinutes(5),
                        2,
                        false,
                        List.of("*"),
                        Deferred.of(new SourceConfig.Snowflake(
                                "acme",
                                "BELFRY",
                                "http://127.0.0.1:1",
                                "W",
                                "R",
                                "D",
                                "S",
                                home.resolve("keys/us.p8"),
                                new Secret("key-pw"),
                                null,
                                Map.of("tracing", new Secret("off"), "proxyPassword", new Secret("proxy-pw"))))));
        assertThat(config.sources().get("big").syntax()).isEqualTo(Syntax.BIGQUERY);
        assertThat(((SourceConfig.BigQuery)
                                config.sources().get("big").connection().get())
                        .maxBytesBilled())
                .isEqualTo(3L << 39);
        assertThat(config.sources().get("logs").connection().get())
                .isEqualTo(new SourceConfig.DuckDb(
                        Map.of(
                                "runs",
                                SourceConfig.FileTable.of(home + "/logs/*.jsonl"),
                                "eu",
                                new SourceConfig.FileTable(
                                        home + "/eu.csv", null, null, "%d/%m/%Y", ",", Map.of("id", "varchar"))),
                        home.resolve("setup.sql"),
                        Map.of()));
        assertThat(config.destinations().get("pd"))
                .isEqualTo(new DestinationConfig(
                        "pd",
                        DestinationConfig.Type.PAGERDUTY,
                        new RateLimit(120, Duration.ofMinutes(1)),
                        List.of(),
                        Deferred.of(new PagerDuty(
                                new Secret("routing-key"), "https://events.eu.pagerduty.com/v2/enqueue", null))));
        assertThat(config.destinations().get("mail"))
                .isEqualTo(new DestinationConfig(
                        "mail",
                        DestinationConfig.Type.EMAIL,
                        new RateLimit(10, Duration.ofMinutes(5)),
                        List.of("example.com"),
                        Deferred.of(new Email(
                                "h",
                                465,
                                Email.Tls.IMPLICIT,
                                null,
                                null,
                                null,
                                "Belfry <b@Example.com>",
                                List.of("a@example.org")))));
        assertThat(config.maintenance())
                .containsExactly(new Maintenance(
                        List.of("billing-*"), Cron.parse("0 2 * * 0", config.timezone()), Duration.ofHours(2)));
        assertThat(config.actions().get("clear")).isEqualTo(new Action.Sql("big", "call clear(${tenant})"));
    }

    @Test
    void knowsItsSecretsAndNothingElse() {
        assertThat(Estate.config(FULL, Map.of("KEY_PASSWORD", "key-pw")).secrets())
                .extracting(Secret::reveal)
                .containsExactlyInAnyOrder(
                        "in-url",
                        "state-pw",
                        "http://127.0.0.1/ping/0123456789abcdef",
                        "/ping/0123456789abcdef",
                        "web-token",
                        "look-token",
                        "key-pw",
                        "proxy-pw",
                        "routing-key",
                        "http://127.0.0.1/h",
                        "bearer-token",
                        "a$b$$c${d}");
    }

    @Test
    void anEmptyFileHasTheDefaults() {
        Config config = Estate.config("", Map.of());

        assertThat(config.state().get())
                .isEqualTo(new Config.StateFolder(config.home().resolve("state")));
        assertThat(config.web().get()).isEqualTo(Config.Web.at("127.0.0.1", 8470));
        assertThat(config.retention()).hasDays(90);
    }

    @Test
    void anUnsetVariableIsAnErrorOnlyWhereItIsUsed() {
        Config config = Estate.config(FULL, Map.of());

        assertThat(config.sources().get("logs").connection().unset()).isEmpty();
        assertThatThrownBy(config.sources().get("snow").connection()::get)
                .hasMessageEndingWith(
                        "belfry.yaml:19:27: ${KEY_PASSWORD}: the environment variable KEY_PASSWORD is not set");
    }

    @Test
    void aSecretFileIsReadWithoutItsLineBreakAndNotSearchedForVariables(@TempDir Path home) throws IOException {
        Files.writeString(home.resolve("key"), "a${B}: #c\r\n");
        Path file = Files.writeString(home.resolve("belfry.yaml"), "web:\n  token: ${file:key}");

        assertThat(ConfigReader.read(file, name -> null).web().get().token()).isEqualTo(new Secret("a${B}: #c"));
        assertThatThrownBy(() -> ConfigReader.read(home.resolve("other.yaml"), name -> null))
                .isInstanceOf(ProblemsException.class)
                .hasMessageContaining("no such file");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            sources: {a: {type: postgress}} => try "postgres"
            sources: {a: {url: x}} => "type" is missing
            sources: {a: {type: postgres, url: "postgres://u:hunter2@h/d"}} => must be a JDBC address
            sources: {a: {type: duckdb, password: hunter2}} => unknown key "password"
            sources: {a: {type: duckdb, allowed_destinations: x}} => unknown destination "x"
            sources: {a: {type: snowflake, account: a, user: u}} => private_key_file, token
            destinations: {a: {type: slack, webhook_url: hunter2}} => full http:// or https:// address
            destinations: {a: {type: slack, token: hunter2}} => "channel" is missing
            destinations: {a: {type: slack, token: a,hunter2, channel: c}} => holds a comma
            destinations: {a: {type: log, rate_limit: 5}} => is not a rate
            destinations: {a: {type: email, host: h, from: a@b, password: hunter2}} => go together
            web: {token: *hunter2} => needs quotes
            web: {token: !hunter2 } => needs quotes
            web: {token: "${hunter2"} => write $${ for the text
            web: {listen: localhost} => not a host and port
            state: {url: "jdbc:mysql://h/d"} => jdbc:postgresql:
            operators: nobody => unknown destination "nobody"
            timezone: ${ZONE} => ZONE is not set
            calendars: {c: {except: [01/02/2027]}} => write it as 2027-01-31
            {sources: {a: {type: duckdb}}, actions: {x: {source: a, sql: select 1}}} => writable: true
            """)
    void explainsWithoutRepeatingASecret(String yaml, String message) {
        assertThatThrownBy(() -> Estate.config(yaml, Map.of()))
                .isInstanceOf(ProblemsException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aVeryShortSecretIsMaskedOnlyWhereItStandsAlone() {
        var config = Estate.config("state: {url: 'jdbc:postgresql://127.0.0.1/a', password: x}", Map.of());

        assertThat(config.scrub("max(depth) is 5; password=x")).isEqualTo("max(depth) is 5; password=***");
    }
}
