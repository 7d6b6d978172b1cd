package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.follow.FollowedFile;
import dev.belfry.engine.querying.source.files.follow.ReadProgress.Counts;
import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.listing.Glob;
import dev.belfry.engine.querying.source.files.store.TableState;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/** What is wrong with a text table, going by what has been read of it. */
record TableProblems(FileTable config, TableState state) {
    /** Nobody mends the old lines of a log, so a warning about them ends by itself. */
    private static final Duration LOG_WARNING_LASTS = Duration.ofHours(1);

    /** This many lines that do not fit, in the current files, are a change of format however many older rows fit. */
    private static final int MISFITS_OF_A_NEW_FORMAT = 1_000;

    /** @throws BadFile if the table would give wrong results, or none */
    void requireUsable() throws BadFile {
        if (state.files().isEmpty()) {
            throw Glob.noMatch(config.path());
        }
        List<FollowedFile> current =
                state.files().stream().filter(FollowedFile::isMatchedByPath).toList();
        long misfits = sum(current, Counts::misfits);
        if (misfits > sum(current, Counts::rows)
                && (misfits >= MISFITS_OF_A_NEW_FORMAT
                        || sum(state.files(), Counts::misfits) > sum(state.files(), Counts::rows))) {
            throw new BadFile("most of its lines do not fit; check its `format` or `pattern`. The last is "
                    + lastMisfit(current));
        }
        if (state.columns().isEmpty()) {
            throw new BadFile(config.path()
                    + " is empty, so its columns are not known; if that is normal, list them in the table's `types`");
        }
        boolean hasHeader =
                state.columns().stream().anyMatch(column -> column.field().isInHeader());
        boolean hasFixedColumns = config.pattern() != null
                || state.columns().stream().anyMatch(column -> column.field().isInEveryRow());
        for (StoredColumn column : state.columns()) {
            if (hasFixedColumns
                    && column.field().holds() == Holds.NOTHING
                    && column.field().typeIn(config) != null) {
                throw new BadFile("`types` names " + column.field().name() + ", which is not "
                        + (hasHeader ? "in the header of " : "a column of ") + config.path());
            }
        }
    }

    /** The lines and values that are left out. */
    List<String> warnings(Instant now) {
        Instant since = isWrittenAsLog() ? now.minus(LOG_WARNING_LASTS) : Instant.MIN;
        return warningsSince(since);
    }

    List<String> warningsSince(Instant since) {
        List<String> warnings = new ArrayList<>();
        List<FollowedFile> files = state.files().stream()
                .filter(file -> file.progress().total().misfits() > 0
                        && file.progress().total().misfitAt().isAfter(since))
                .toList();
        if (!files.isEmpty()) {
            warnings.add("it leaves out %s that did not fit. The last is %s"
                    .formatted(Words.count(sum(files, Counts::misfits), "line"), lastMisfit(files)));
        }
        for (StoredColumn column : state.columns()) {
            if (column.type().strays() > 0 && column.strayAt().isAfter(since)) {
                warnings.add("column %s is NULL for %s that did not fit, such as %s"
                        .formatted(
                                column.field().name(),
                                Words.count(column.type().strays(), "value"),
                                column.type().fault()));
            }
        }
        return warnings;
    }

    boolean isWrittenAsLog() {
        return config.isLog()
                || state.files().stream().anyMatch(file -> file.grown() || file.place() != FollowedFile.Place.CURRENT);
    }

    private static String lastMisfit(List<FollowedFile> files) {
        FollowedFile file = Collections.max(
                files,
                Comparator.comparing(
                                (FollowedFile one) -> one.progress().total().misfits() > 0)
                        .thenComparing(one -> one.progress().total().misfitAt()));
        Counts counts = file.progress().total();
        return "line " + counts.misfitLine() + " of " + file.version().name() + ", which " + counts.misfitCause();
    }

    private static long sum(List<FollowedFile> files, ToLongFunction<Counts> count) {
        return files.stream()
                .map(file -> file.progress().total())
                .mapToLong(count)
                .sum();
    }
}
