package dev.belfry.engine.interfaces.web;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests of one console, as someone who is logged in. The clock starts on Monday, March 2, at 10:00. */
abstract class SiteScenario {
    @TempDir
    Path home;

    Site site;
    Site.Visitor visitor;

    void start(String rules) throws IOException {
        open(new Site(home, rules));
    }

    void restart() throws IOException {
        site.server.close();
        open(new Site(site.node.restart()));
    }

    private void open(Site started) {
        site = started;
        visitor = site.login(Site.TOKEN);
    }

    String page(String path) {
        return visitor.get(path).body();
    }

    /** Runs what is due at this instant, stores its results, and returns the messages that were sent. */
    List<String> at(String time) {
        List<String> heard = site.node.at(time);
        site.chartStore.flush(Integer.MAX_VALUE);
        return heard;
    }

    void table(String name, String header, Stream<String> lines) {
        site.node.write(name + ".csv", lines.collect(Collectors.joining("\n", header + "\n", "\n")));
    }

    static Stream<Instant> every(Duration step, String from, String until) {
        return Stream.iterate(Instant.parse(from), at -> at.isBefore(Instant.parse(until)), at -> at.plus(step));
    }

    @AfterEach
    void stop() {
        site.close();
    }
}
