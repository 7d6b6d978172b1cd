package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.delivery.Messages;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.outbox.Delivery;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.engine.alerting.store.outbox.Outgoing;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.source.TestPostgres;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.environment.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateCommandTest {
    private static final String SOURCES = "sources: {logs: {type: duckdb}}\ndestinations: {out: {type: log}}\n";

    @TempDir
    Path home;

    @Test
    void backsUpWhatIsCommittedWhileTheDaemonWrites() throws IOException {
        Cli cli = new Cli(home).file("belfry.yaml", SOURCES);
        Path backup = Files.createDirectory(home.resolve("restored")).resolve("belfry.db");
        try (StateDatabase running = StateDatabase.open(new Config.StateFolder(home.resolve("state")))) {
            running.change(handle -> queue(running, handle, "committed"));
            running.change(handle -> {
                queue(running, handle, "under way");
                assertThat(cli.run("state", "backup", backup.toString()).exit()).isEqualTo(Exit.FINE);
            });
        }

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                .isEqualTo("rw-------");
        assertThat(cli.run("state", "backup", backup.toString()).err()).contains("exists; name a new file");
        try (StateDatabase restored = StateDatabase.open(new Config.StateFolder(backup.getParent()))) {
            assertThat(deliveries(restored))
                    .extracting(one -> one.notification().incident())
                    .containsExactly("committed");
        }
    }

    @Test
    void saysWhenThereIsNothingToBackUpOrNowhereToMove() {
        Cli cli = new Cli(home).file("belfry.yaml", SOURCES);

        assertThat(cli.run("state", "backup", home.resolve("copy").toString()).err())
                .contains("there is no state in");
        assertThat(cli.run("state", "move").err()).contains("first set `state`");
        assertThat(cli.run("state").exit()).isEqualTo(Exit.BAD_USAGE);
    }

    @Test
    void movesAStoppedStateIntoAnEmptyPostgresOnce() {
        String url = TestPostgres.newDatabase();
        Cli cli = new Cli(home).file("belfry.yaml", SOURCES + "state: {url: '" + url + "'}");
        List<Delivery> before;
        try (StateDatabase local = StateDatabase.open(new Config.StateFolder(home.resolve("state")))) {
            local.change(handle -> IntStream.range(0, 1001).forEach(i -> queue(local, handle, "incident " + i)));
            before = deliveries(local);
            assertThat(cli.run("state", "move").err()).contains("another Belfry is running");
        }

        Cli.Ran move = cli.run("state", "move");
        assertThat(move.out()).as(move.err()).containsPattern("outbox +1001");

        assertThat(cli.run("state", "move").err()).contains("not empty");
        try (StateDatabase moved = StateDatabase.open(new Config.StateServer(new Secret(url), null, null))) {
            assertThat(deliveries(moved)).isEqualTo(before);
            moved.change(handle -> queue(moved, handle, "next"));
            assertThat(deliveries(moved).get(0).id()).isEqualTo(1002);
        }
    }

    private static void queue(StateDatabase database, Handle handle, String incident) {
        Outgoing page =
                Messages.message("out", Notification.Event.TRIGGER, incident, Notification.Level.CRITICAL, Cli.NOW);
        new Outbox(database).add(handle, List.of(page));
    }

    private static List<Delivery> deliveries(StateDatabase database) {
        return new Outbox(database).recent(Outbox.NEWEST, 2000);
    }
}
