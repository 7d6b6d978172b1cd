package dev.belfry.engine.alerting.daemon.health;

import dev.belfry.notifiers.text.Ids;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Recipient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers who was told that the state cannot be written, so that a later start can send their resolve. The state
 * cannot hold that, so each mark is the name of an empty file, which even a full disk has room for.
 */
record OutageMarks(Path folder, String prefix) {
    private static final Logger LOG = LoggerFactory.getLogger(OutageMarks.class);

    /** A node of a cluster has no state folder, and may share its temporary folder with other nodes. */
    static OutageMarks of(Config config) {
        return config.state().get() instanceof Config.StateFolder local
                ? new OutageMarks(local.folder(), "outage.")
                : new OutageMarks(
                        Path.of(System.getenv().getOrDefault("TMPDIR", "/tmp")),
                        "belfry-outage."
                                + Ids.of(
                                        config.home() + " " + config.web().get().port()) + ".");
    }

    void add(Recipient told, Instant since) {
        try {
            Files.write(fileOf(told, since), new byte[0], StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            LOG.warn("cannot note in {} that {} was paged; after a restart, resolve that page by hand", folder, told);
        }
    }

    void remove(Recipient told, Instant since) {
        var unused = fileOf(told, since).toFile().delete();
    }

    /** When the outage began that this recipient was told of, and has had no resolve for. */
    Optional<Instant> find(Recipient told) {
        Pattern name = Pattern.compile(Pattern.quote(prefix + Ids.of(told.toString())) + "\\.(\\d{1,15})");
        return Stream.ofNullable(folder.toFile().list())
                .flatMap(Stream::of)
                .map(name::matcher)
                .filter(Matcher::matches)
                .map(mark -> Instant.ofEpochMilli(Long.parseLong(mark.group(1))))
                .findFirst();
    }

    private Path fileOf(Recipient told, Instant since) {
        return folder.resolve(prefix + Ids.of(told.toString()) + "." + since.toEpochMilli());
    }
}
