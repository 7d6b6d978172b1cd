package dev.belfry.engine.alerting.daemon;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Controls;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.SendResult;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An engine on real files and real state, turned by hand, whose notifications end in a list. */
public final class TestNode implements AutoCloseable {
    public static final String DEEP = """
            monitors:
              - name: deep
                which: {table: queues, by: [name]}
                what: {measure: max(depth), above: 10}
                who: [pager]
                every: 1m
            """;
    private static final String CONFIG = """
            operators: [ops]
            web: {listen: '127.0.0.1:0'}
            sources:
              db: {type: duckdb, tables: {queues: queues.csv, tenants: tenants.csv, runs: runs.csv}}
            destinations:
              pager: {type: log}
              backup: {type: log}
              ops: {type: log}
            actions:
              restart: {http: {url: 'http://127.0.0.1:9/restart'}}
            """;

    public record Heard(String to, Notification notification) {
        @Override
        public String toString() {
            String about = Fault.isFault(notification.monitor())
                    ? notification.monitor()
                    : notification.items().stream()
                            .map(item -> String.join("/", item.key().values()))
                            .collect(Collectors.joining(","));
            return (notification.event().name().toLowerCase(Locale.ROOT) + " " + to + " " + about).strip();
        }
    }

    /** What all the nodes of a test share. */
    public static final class World {
        public Instant now = Instant.parse("2026-03-02T10:00:00Z");
        public final List<Heard> heard = new ArrayList<>();
        public Function<Heard, SendResult> receiver = this::accept;

        public Function<DestinationConfig, String> receiverName = DestinationConfig::name;
        public Executor aside = Runnable::run;

        public Executor actions = Runnable::run;

        public SendResult accept(Heard message) {
            heard.add(message);
            return new SendResult.Delivered(null);
        }
    }

    private final Path home;
    private final World world;
    private Engine engine;
    private int told;

    public TestNode(Path home, World world, String moreConfig, String rules) {
        this.home = home;
        this.world = world;
        write("belfry.yaml", CONFIG + moreConfig);
        write("rules/rules.yaml", rules);
        depths("a,0");
        runs();
        start();
    }

    public TestNode(Path home, String rules) {
        this(home, new World(), "", rules);
    }

    public Engine engine() {
        return engine;
    }

    public World world() {
        return world;
    }

    public TestNode write(String file, String text) {
        try {
            Path path = home.resolve(file);
            Files.createDirectories(path.getParent());
            // A file that is touched is loaded again, which takes longer than all the rest of a round.
            if (Files.notExists(path) || !Files.readString(path).equals(text)) {
                Files.writeString(path, text);
            }
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each row is {@code name,depth}. */
    public TestNode depths(String... rows) {
        return write("queues.csv", "name,depth\n" + String.join("\n", rows) + "\n");
    }

    public TestNode reload(String rules) {
        return write("rules/rules.yaml", rules).reload();
    }

    public TestNode reload() {
        engine.load(RuleFiles.scan(home.resolve("rules")));
        return this;
    }

    /** Gives one of the log destinations other settings. What is sent to it still ends in the list. */
    public TestNode withDestination(String name, String settings) {
        return reconfigure(name + ": {type: log}", name + ": " + settings).restart();
    }

    /** Edits belfry.yaml, which counts from the next restart. */
    public TestNode reconfigure(String text, String replacement) {
        try {
            return write(
                    "belfry.yaml", Files.readString(home.resolve("belfry.yaml")).replace(text, replacement));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public TestNode restart() {
        engine.close();
        return start();
    }

    /** Moves on a minute, runs what is scheduled then, and returns what was heard since the last look. */
    public List<String> minute() {
        world.now = world.now.plusSeconds(60);
        engine.inForce().slots().stream()
                .filter(slot -> slot.schedule().latest(world.now).equals(world.now))
                .forEach(slot -> engine.run(slot, world.now));
        return look();
    }

    /** Each message that these minutes bring, after its time of day. */
    public List<String> minutes(int count) {
        List<String> timed = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            minute().forEach(message -> timed.add(LocalTime.ofInstant(world.now, ZoneOffset.UTC) + " " + message));
        }
        return timed;
    }

    /** Jumps to this instant, as if nothing had been due before it. */
    public List<String> at(String instant) {
        world.now = Instant.parse(instant).minusSeconds(60);
        return minute();
    }

    /** Each row is {@code time,job,status}, with a time of the first day such as 10:05. */
    public TestNode runs(String... rows) {
        return write(
                "runs.csv",
                Stream.of(rows)
                        .map(row -> "2026-03-02T" + row.replaceFirst(",", ":00Z,") + "\n")
                        .collect(Collectors.joining("", "ts,job,status\n2020-01-01T00:00:00Z,old,ok\n", "")));
    }

    public Controls controls() {
        return engine.controls(Caller.OPERATOR);
    }

    public List<String> look() {
        engine.tick();
        engine.inspect();
        engine.sender().deliverDue();
        List<String> fresh =
                world.heard.stream().skip(told).map(Heard::toString).toList();
        told = world.heard.size();
        return fresh;
    }

    public Notification last() {
        return world.heard.get(world.heard.size() - 1).notification();
    }

    TestNode start() {
        Config config = ConfigReader.read(home.resolve("belfry.yaml"), name -> null);
        engine = new Engine(
                config,
                () -> world.now,
                destination -> (notification, address, receipt) ->
                        world.receiver.apply(new Heard(world.receiverName.apply(destination), notification)),
                new Engine.Workers(work -> world.aside.execute(work), work -> world.actions.execute(work)));
        return reload();
    }

    @Override
    public void close() {
        engine.close();
    }
}
