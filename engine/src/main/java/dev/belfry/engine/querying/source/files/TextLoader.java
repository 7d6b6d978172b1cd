package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.follow.Content;
import dev.belfry.engine.querying.source.files.follow.DiskFollower;
import dev.belfry.engine.querying.source.files.follow.FileReader;
import dev.belfry.engine.querying.source.files.follow.FollowedFile;
import dev.belfry.engine.querying.source.files.follow.Follower;
import dev.belfry.engine.querying.source.files.follow.Progress;
import dev.belfry.engine.querying.source.files.follow.Progress.LastLine;
import dev.belfry.engine.querying.source.files.follow.S3Follower;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.listing.S3Glob;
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
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the rows of text files in a typed table, and reads only what is new in them. */
final class TextLoader implements Loader {
    private static final Logger LOG = LoggerFactory.getLogger(TextLoader.class);
    private static final int ATTEMPTS = 10;
    private static final int NOTICES_REMEMBERED = 1_000;
    private static final Duration BETWEEN_LOGGED_WARNINGS = Duration.ofMinutes(1);

    /** Longer than any rotation takes. */
    private static final Duration MISSING_WORTH_TELLING = Duration.ofMinutes(5);

    private record Refusal(Follower.Look look, List<Boolean> still, BadFile cause) {}

    private final StoreNames names;
    private final FileTable config;
    private final Surroundings around;
    private final Follower follower;
    private final TableState empty;
    private final Set<String> noticed = new HashSet<>();
    private volatile TableState state;
    private volatile Instant lastMatched;
    private Instant lastWarned = Instant.MIN;
    private @Nullable Refusal refusal;
    private boolean started;
    private String views = "";

    TextLoader(StoreNames names, FileTable config, Surroundings around) {
        this.names = names;
        this.config = config;
        this.around = around;
        this.follower = config.isOnS3()
                ? new S3Follower(
                        config,
                        new S3Glob(config.path(), around.buckets(), around.clock()),
                        around.buckets(),
                        around.scratch())
                : new DiskFollower(config, around.clock());
        this.empty = TableState.empty(config);
        this.state = empty;
        this.lastMatched = around.clock().instant();
    }

    @Override
    public boolean load(DuckDbStatements duck) throws IOException, SQLException {
        String viewsBefore = views;
        if (!started) {
            start(duck);
        }
        for (int attempt = 1; ; attempt++) {
            try {
                catchUp(duck);
                break;
            } catch (Content.Moved e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
        if (state.files().stream().anyMatch(FollowedFile::isMatchedByPath)) {
            lastMatched = around.clock().instant();
        }
        new Findings(config, state).requireUsable();
        return !views.equals(viewsBefore);
    }

    @Override
    public List<StoredColumn> columns() {
        return state.columns();
    }

    @Override
    public List<String> warnings() {
        Instant now = around.clock().instant();
        List<String> warnings = new ArrayList<>(new Findings(config, state).warnings(now));
        boolean onlyOldRows =
                !state.files().isEmpty() && state.files().stream().noneMatch(FollowedFile::isMatchedByPath);
        if (onlyOldRows && lastMatched.plus(MISSING_WORTH_TELLING).isBefore(now)) {
            warnings.add("no file matches " + config.path() + ", so it has only its earlier rows");
        }
        return warnings;
    }

    @Override
    public boolean isWrittenAsLog() {
        return new Findings(config, state).isWrittenAsLog();
    }

    private void start(DuckDbStatements duck) throws IOException, SQLException {
        Optional<TableState> stored =
                storedFiles(duck).read().filter(found -> found.reading().equals(empty.reading()));
        if (stored.isPresent()) {
            state = stored.get();
        } else {
            storedFiles(duck).replace(List.of(""));
        }
        started = true;
    }

    private void catchUp(DuckDbStatements duck) throws IOException, SQLException {
        Instant now = around.clock().instant();
        Follower.Look look = due(follower.look(state.files(), around.horizon().since(names.table())), now);
        if (look.toRead().isEmpty()
                && look.files().equals(state.files())
                && state.typing().equals(empty.typing())) {
            return;
        }
        // Bad content stays bad until it changes. Anything else, such as a full disk, may pass.
        List<Boolean> still =
                look.files().stream().map(file -> file.version().isStill(now)).toList();
        if (refusal != null && refusal.look().equals(look) && refusal.still().equals(still)) {
            throw refusal.cause();
        }
        try {
            commit(duck, look, now);
        } catch (BadFile e) {
            refusal = new Refusal(look, still, e);
            throw e;
        }
        refusal = null;
        logWarnings(now);
    }

    /** Without the files that are no longer needed, and with the last lines that have waited long enough. */
    private Follower.Look due(Follower.Look look, Instant now) {
        Instant since = around.horizon().since(names.table());
        Instant keptSince = around.horizon().keptSince(names.table());
        // The last rows stay, so that a log which has stopped is stale and not empty.
        Instant newest = look.files().stream()
                .filter(file -> file.progress().total().rows() > 0)
                .map(file -> file.version().modified())
                .max(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        List<FollowedFile> files = look.files().stream()
                .filter(file -> file.isMatchedByPath()
                        || file.version().modified().equals(newest)
                        || !file.version()
                                .modified()
                                .isBefore(file.place() == FollowedFile.Place.GONE ? keptSince : since))
                .toList();
        Set<Integer> toRead = new HashSet<>(look.toRead());
        files.stream()
                .filter(file -> file.progress().lastLine() == LastLine.WAITING
                        && file.place() != FollowedFile.Place.GONE
                        && file.version().isStill(now))
                .forEach(file -> toRead.add(file.id()));
        return new Follower.Look(files, toRead);
    }

    private void commit(DuckDbStatements duck, Follower.Look look, Instant now) throws IOException, SQLException {
        Load load = new Load(duck, config, names, state, look);
        TableState next;
        String nextViews;
        try (DuckDbStatements.Transaction transaction = duck.begin()) {
            next = load.run(
                    (file, rows) -> read(file, rows, duck, now),
                    around.scratch().resolve(UUID.randomUUID().toString()),
                    empty.typing());
            storedFiles(duck).write(state.files(), next);
            nextViews = view(names.view(), next, StoredColumn::shown)
                    + view(names.productView(), next, StoredColumn::shownInProducts);
            if (!nextViews.equals(views)) {
                duck.run(nextViews);
            }
            transaction.commit();
        }
        around.store().added(load.rowsAdded());
        state = next;
        views = nextViews;
    }

    private Optional<Progress> read(FollowedFile file, FileReader.Rows rows, DuckDbStatements duck, Instant now)
            throws IOException {
        try (Content content = follower.open(file)) {
            FileReader reader = new FileReader(config, file, content, this::notice);
            return reader.hasAllThatWasRead()
                    ? Optional.of(reader.read(rows, new Re2Engine(duck.connection()), takesUnended(file, now)))
                    : Optional.empty();
        }
    }

    /** An export that is written anew without a last line end, as it was before, does not lose that row each time. */
    private boolean takesUnended(FollowedFile file, Instant now) {
        return !around.inDaemon()
                || config.isOnS3()
                || file.version().isStill(now)
                || (!config.isLog()
                        && state.files().stream()
                                .anyMatch(old -> old.progress().lastLine() == LastLine.TAKEN
                                        && old.version()
                                                .name()
                                                .equals(file.version().name())
                                        && !old.grown()
                                        && (old.id() != file.id()
                                                || old.version().size()
                                                        == file.version().size())));
    }

    private String view(String name, TableState of, Function<StoredColumn, String> shown) {
        StringJoiner columns = new StringJoiner(", ");
        of.columns()
                .forEach(column -> columns.add(shown.apply(column) + " AS "
                        + DuckDbStatements.name(column.field().name())));
        columns.add("file AS " + StoreNames.FILE_ID);
        return "CREATE OR REPLACE VIEW " + name + " AS SELECT " + columns + " FROM " + names.rows() + ";";
    }

    private StoredFiles storedFiles(DuckDbStatements duck) {
        return new StoredFiles(duck, names, around.inDaemon());
    }

    private void logWarnings(Instant now) {
        Findings findings = new Findings(config, state);
        if (now.minus(BETWEEN_LOGGED_WARNINGS).isAfter(lastWarned)) {
            for (String warning : around.inDaemon() ? findings.warnings(now) : findings.warningsSince(Instant.MIN)) {
                notice("table " + names.table() + ": " + warning);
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
