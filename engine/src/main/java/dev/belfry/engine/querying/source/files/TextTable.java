package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.follow.DiskFollower;
import dev.belfry.engine.querying.source.files.follow.FileReader;
import dev.belfry.engine.querying.source.files.follow.FollowedFile;
import dev.belfry.engine.querying.source.files.follow.FollowedFile.Place;
import dev.belfry.engine.querying.source.files.follow.Follower;
import dev.belfry.engine.querying.source.files.follow.ReadProgress;
import dev.belfry.engine.querying.source.files.follow.ReadProgress.LastLine;
import dev.belfry.engine.querying.source.files.follow.S3Follower;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.store.StoredTable;
import dev.belfry.engine.querying.source.files.text.Content;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the rows of text files in the store, and reads only what is new in them. */
final class TextTable extends LoadedTable {
    private static final Logger LOG = LoggerFactory.getLogger(TextTable.class);
    private static final int ATTEMPTS = 10;
    private static final int NOTICES_REMEMBERED = 1_000;
    private static final Duration BETWEEN_LOGGED_WARNINGS = Duration.ofMinutes(1);

    /** Longer than any rotation takes. */
    private static final Duration MISSING_WORTH_TELLING = Duration.ofMinutes(5);

    /** Files that could not be loaded, with whether each stood still. They are not tried again until they change. */
    private record Refusal(Follower.Look look, List<Boolean> still, BadFile cause) {}

    private final StoredTable stored;
    private final Follower follower;
    private final Set<String> noticed = new HashSet<>();
    private volatile Instant lastMatched;
    private Instant lastWarned = Instant.MIN;
    private @Nullable Refusal refusal;

    TextTable(String name, FileTable config, LoadContext context) {
        super(name, config, context);
        this.stored = new StoredTable(context.store(), name, config);
        this.follower = config.isOnS3()
                ? new S3Follower(config, context.objects(config.path()), context.buckets(), context.scratch())
                : new DiskFollower(config, context.clock());
        this.lastMatched = context.clock().instant();
    }

    @Override
    boolean load(DuckDbStatements duck) throws IOException, SQLException {
        stored.open(duck);
        for (int attempt = 1; ; attempt++) {
            try {
                boolean changed = catchUp(duck);
                if (files().stream().anyMatch(FollowedFile::isMatchedByPath)) {
                    lastMatched = context.clock().instant();
                }
                findings().requireUsable();
                return changed;
            } catch (Content.Moved e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    @Override
    String selectRows(boolean withFileName, boolean forProducts) {
        return stored.select(withFileName, forProducts);
    }

    @Override
    List<StoredColumn> columns() {
        return stored.state().columns();
    }

    StoredTable stored() {
        return stored;
    }

    /** What the operators should know, though the table can be read. */
    List<String> warnings() {
        Instant now = context.clock().instant();
        List<String> warnings = findings().warnings(now);
        boolean onlyOldRows = !files().isEmpty() && files().stream().noneMatch(FollowedFile::isMatchedByPath);
        if (onlyOldRows && lastMatched.plus(MISSING_WORTH_TELLING).isBefore(now)) {
            warnings.add("no file matches " + config.path() + ", so it has only its earlier rows");
        }
        return warnings;
    }

    boolean isWrittenAsLog() {
        return findings().isWrittenAsLog();
    }

    /** @return whether the columns may have changed */
    private boolean catchUp(DuckDbStatements duck) throws IOException, SQLException {
        Instant now = context.clock().instant();
        Demand.Use use = context.demand().of(name);
        Follower.Look look = due(follower.look(files(), use.since(), use.byTime()), use, now);
        if (look.toRead().isEmpty() && look.files().equals(files()) && stored.isTypedFor(use.zone())) {
            return false;
        }
        List<Boolean> still =
                look.files().stream().map(file -> file.version().isStill(now)).toList();
        if (refusal != null && refusal.look().equals(look) && refusal.still().equals(still)) {
            throw refusal.cause();
        }
        try {
            boolean changed = stored.update(
                    duck, look, (file, rows) -> read(file, rows, duck, now), use.zone(), context.scratch());
            refusal = null;
            logWarnings(now);
            return changed;
        } catch (BadFile e) {
            refusal = new Refusal(look, still, e);
            throw e;
        }
    }

    /** Without the files that are no longer needed, and with the last lines that have waited long enough. */
    private static Follower.Look due(Follower.Look look, Demand.Use use, Instant now) {
        // The newest rows stay, so that a log which has stopped is stale and not empty.
        Instant newest = look.files().stream()
                .filter(FollowedFile::hasRows)
                .map(file -> file.version().modified())
                .max(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        List<FollowedFile> files = new ArrayList<>();
        Set<Integer> toRead = new HashSet<>(look.toRead());
        for (FollowedFile file : look.files()) {
            Instant written = file.version().modified();
            boolean gone = file.place() == Place.GONE;
            if (file.isMatchedByPath()
                    || written.equals(newest)
                    || !written.isBefore(gone ? use.keptSince() : use.since())) {
                files.add(file);
                if (!gone
                        && file.progress().lastLine() == LastLine.WAITING
                        && file.version().isStill(now)) {
                    toRead.add(file.id());
                }
            }
        }
        return new Follower.Look(files, toRead);
    }

    private Optional<ReadProgress> read(FollowedFile file, FileReader.Rows rows, DuckDbStatements duck, Instant now)
            throws IOException {
        try (Content content = follower.open(file)) {
            return new FileReader(config, file, content, this::notice)
                    .read(rows, duck.connection(), takesUnended(file, now));
        }
    }

    /** Whether a last line without a line end is read now. An export that always ends so does not wait each time. */
    private boolean takesUnended(FollowedFile file, Instant now) {
        FileVersion version = file.version();
        Predicate<FollowedFile> endedSo = old -> old.progress().lastLine() == LastLine.TAKEN
                && old.version().name().equals(version.name())
                && !old.grown()
                && (old.id() != file.id() || old.version().size() == version.size());
        return !context.inDaemon()
                || config.isOnS3()
                || version.isStill(now)
                || (!config.isLog() && files().stream().anyMatch(endedSo));
    }

    private List<FollowedFile> files() {
        return stored.state().files();
    }

    private TableProblems findings() {
        return new TableProblems(config, stored.state());
    }

    private void logWarnings(Instant now) {
        if (now.minus(BETWEEN_LOGGED_WARNINGS).isAfter(lastWarned)) {
            for (String warning :
                    context.inDaemon() ? findings().warnings(now) : findings().warningsSince(Instant.MIN)) {
                notice("table " + name + ": " + warning);
                lastWarned = now;
            }
        }
    }

    private void notice(String message) {
        if (noticed.size() == NOTICES_REMEMBERED) {
            noticed.clear();
        }
        if (noticed.add(message)) {
            LOG.warn(message);
        }
    }
}
