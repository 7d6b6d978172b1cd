package dev.belfry.engine.interfaces.demo;

import dev.belfry.engine.support.Folders;
import dev.belfry.engine.support.Resources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A temporary folder with a configuration, rules and pipeline logs, which is removed on closing. */
public final class Demo implements AutoCloseable {
    private static final int USUAL_PORT = 8470;

    private final Path home;
    private final Config config;
    private final Queues queues;
    private final Lake lake;

    /** @param start the logs of the warehouse are generated for the weeks around it */
    public Demo(Instant start) throws IOException {
        home = Files.createTempDirectory("belfry-demo-");
        Files.createDirectory(home.resolve("rules"));
        write("belfry.yaml", text("belfry.yaml").replace("PORT", Integer.toString(freePort())));
        write(
                "warehouse.sql",
                text("warehouse.sql")
                        .replace("START", start.truncatedTo(ChronoUnit.MINUTES).toString()));
        write("manifest.json", text("manifest.json"));
        write("rules/pipelines.yaml", text("pipelines.yaml"));
        queues = new Queues(home.resolve("queues.jsonl"));
        lake = new Lake(home.resolve("lake"), start);
        config = ConfigReader.read(home.resolve("belfry.yaml"), name -> null);
    }

    public Config config() {
        return config;
    }

    /** Runs the engine over the weeks up to this instant, and then adds the monitors that have no past. */
    public void livePast(Instant now) throws IOException {
        DemoHistory.live(config, lake, now);
        write("rules/queues.yaml", text("queues.yaml"));
    }

    /** Writes the log lines of this instant. */
    public void log(Instant now) throws IOException {
        queues.log(now);
        lake.load(now);
    }

    private void write(String file, String text) throws IOException {
        Files.writeString(home.resolve(file), text);
    }

    private static String text(String name) throws IOException {
        return Resources.text("/demo/" + name);
    }

    private static int freePort() throws IOException {
        try {
            return bound(USUAL_PORT);
        } catch (IOException taken) {
            return bound(0);
        }
    }

    private static int bound(int port) throws IOException {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Override
    public void close() throws IOException {
        Folders.delete(home);
    }
}
