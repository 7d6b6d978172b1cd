package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.belfry.engine.alerting.daemon.Daemon;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.web.WebServer;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that talk to a daemon, against a real one with its web server and a webhook receiver. */
class OnCallCommandsTest {
    private static final String RULES = """
            monitors:
              - name: deep
                which: {table: queues, by: [name]}
                what: {measure: max(depth), above: 10}
                who: [pager]
                labels: {team: data}
                every: 1s
            """;

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private volatile int answer = 200;
    private HttpServer receiver;
    private Daemon daemon;
    private WebServer web;
    private Cli cli;

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            int status = answer;
            if (status == 200) {
                heard.add(StoredJson.MAPPER
                        .readTree(exchange.getRequestBody())
                        .path("event")
                        .asText());
            }
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        receiver.start();
        cli = new Cli(home).file("rules/rules.yaml", RULES).file("belfry.yaml", """
                operators: [ops]
                web: {listen: '127.0.0.1:0', token: a-token-that-is-long-enough}
                sources:
                  db: {type: duckdb, tables: {queues: queues.csv}}
                destinations:
                  pager: {type: webhook, url: 'http://127.0.0.1:%s/pager'}
                  ops: {type: log}
                """.formatted(
                        receiver.getAddress().getPort()));
        depth(0);
        daemon = new Daemon(ConfigReader.read(home.resolve("belfry.yaml"), name -> null));
        web = new WebServer(daemon);
        daemon.start();
        cli.variable("BELFRY_URL", "http://127.0.0.1:" + web.port())
                .variable("BELFRY_TOKEN", "a-token-that-is-long-enough");
    }

    @AfterEach
    void stop() {
        web.close();
        daemon.close();
        receiver.stop(0);
    }

    @Test
    void aMonitorThatHasNotRunDoesNotPassForAHealthyOne() {
        cli.file("rules/rules.yaml", RULES.replace("deep", "rare").replace("every: 1s", "cron: 0 0 29 2 *"));
        daemon.reload();

        assertThat(cli.run("status").err()).contains("source db has not been evaluated yet");
        assertThat(cli.run("why", "rare").out())
                .contains("On source db it has not been evaluated yet; its next scheduled run");
    }

    @Test
    void aPageIsMarkedAndShowsInTheReview() {
        depth(50);
        untilHeard("trigger");

        assertThat(cli.run("mark", "deep").err()).contains("give either --false-alarm or --real");
        assertThat(cli.run("mark", "deep", "--false-alarm").out()).startsWith("Marked as a false alarm: deep");
        String soon = Instant.now().plusSeconds(60).toString();
        assertThat(cli.run("review", "--to", soon).out()).contains("1 page", "FALSE ALARMS", "deep");
        assertThat(cli.run("review", "--to", soon, "--json")
                        .json()
                        .at("/total/false_alarms")
                        .asInt())
                .isOne();
    }

    @Test
    void aPageIsSeenAcknowledgedAndResolved() {
        assertThat(cli.run("status").out()).startsWith("Nothing is firing");
        depth(50);
        untilHeard("trigger");

        Cli.Ran status = cli.run("status");
        assertThat(status.exit().code()).isEqualTo(1);
        assertThat(status.out()).contains("firing", "deep", "name=orders", "max(depth) is 50");
        assertThat(cli.run("status", "--key", "name=other", "--json").json()).isEmpty();
        assertThat(cli.run("ack", "deep", "--key", "name=orders", "--by", "on-call")
                        .out())
                .startsWith("Acknowledged deep");
        assertThat(cli.run("ack", "deep").out()).startsWith("No alert");
        assertThat(cli.run("status").out()).contains("acknowledged", "by on-call");

        depth(0);
        untilHeard("trigger", "acknowledge", "resolve");
        assertThat(cli.run("why", "deep").out())
                .containsSubsequence(
                        "No alert is open",
                        "fired",
                        "trigger to pager: delivered",
                        "acknowledged by on-call",
                        "resolved");
        assertThat(cli.run("status").exit()).isEqualTo(Exit.FINE);
    }

    @Test
    void aSilenceHoldsAPageUntilItIsEnded() {
        String id = cli.run("silence", "--label", "team=data", "--for", "2h", "--reason", "migration", "--json")
                .json()
                .get(0)
                .path("id")
                .asText();
        depth(50);
        until(() -> cli.run("why", "deep").out().contains("is muted: silenced by"));
        assertThat(cli.run("silence").out()).contains(id, "migration");
        assertThat(heard).isEmpty();

        cli.run("silence", "--end", id);

        untilHeard("trigger");
        assertThat(cli.run("silence").out()).startsWith("Nothing is silenced");
    }

    @Test
    void aRejectedPageIsListedAndSentAgain() {
        answer = 400;
        depth(50);
        until(() -> cli.run("deliveries", "--failed").out().contains("rejected"));
        assertThat(cli.run("status").err()).contains("destination pager has 0 queued and 1 rejected");

        answer = 200;
        assertThat(cli.run("deliveries", "--retry", "all").err()).contains("Queued again: 1");

        untilHeard("trigger");
    }

    @Test
    void slipsAreRefusedWithTheirCause() {
        refused("deep", "ack", "dep");
        refused("name a monitor", "ack");
        refused("name the monitor", "why");
        refused("--for 2h --reason", "silence", "deep", "--for", "1h");
        refused("needs an end", "silence", "deep", "--reason", "x");
        refused("source", "silence", "deep", "--source", "bd", "--for", "1h", "--reason", "x");
        refused("\"name\"", "silence", "deep", "--key", "nmae=orders", "--for", "1h", "--reason", "x");
        refused("team=dta", "silence", "--label", "team=dta", "--for", "1h", "--reason", "x");
        refused("no silence", "silence", "--end", "none");
        refused("no rejected notification", "deliveries", "--dismiss", "7");
        cli.variable("BELFRY_TOKEN", "wrong");
        refused("token", "status");
    }

    private void refused(String cause, String... command) {
        Cli.Ran ran = cli.run(command);
        assertThat(ran.exit()).isEqualTo(Exit.BAD_USAGE);
        assertThat(ran.err()).contains(cause);
    }

    private void depth(int depth) {
        cli.file("queues.csv", "name,depth\norders," + depth + "\n");
    }

    private void untilHeard(String... events) {
        until(() -> heard.equals(List.of(events)));
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(30)).until(condition);
    }

    @Test
    void theCommandsWorkWhileTheConfigurationHasAMistake(@TempDir Path elsewhere) throws IOException {
        depth(50);
        await().until(() -> heard.contains("trigger"));
        Path state = ((Config.StateFolder) daemon.engine().config().state().get()).folder();
        Cli beside = new Cli(elsewhere).file("belfry.yaml", "web: {listen: [\nstate: " + state + " # here\n");

        assertThat(beside.run("status").out()).contains("deep");
        assertThat(beside.run("ack", "deep").out()).startsWith("Acknowledged deep");
    }

    @Test
    void aKeyMayBeNullAndAMistypedNameIsRefused() {
        cli.file("queues.csv", "name,depth\n,50\n");
        await().until(() -> heard.contains("trigger"));

        assertThat(cli.run("status", "depe").err()).contains("deep");
        assertThat(cli.run("ack", "deep", "--key", "nmae=NULL").err()).contains("name");
        assertThat(cli.run("ack", "deep", "--key", "name=NULL").out()).startsWith("Acknowledged deep");
        cli.run("silence", "deep", "--key", "name=NULL", "--for", "1h", "--reason", "known");
        assertThat(cli.run("status").out()).contains("muted");
        assertThat(cli.run("forget", "deep", "--key", "name=NULL").out()).startsWith("Forgot deep");
        await().until(() -> heard.contains("resolve"));
    }
}
