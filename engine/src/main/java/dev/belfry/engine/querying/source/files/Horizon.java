package dev.belfry.engine.querying.source.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.model.Which;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far back each table of a source is needed, which decides what is read of its rotated files and date folders, and
 * how long the rows of a deleted log are kept. Until someone says, everything is needed.
 */
public final class Horizon {
    /** Rows that come up to a day late are still judged, and a day more covers the schedule and the zone. */
    private static final Duration MARGIN = Duration.ofDays(2);

    /** A backtest from the console keeps what it has asked for this long. */
    private static final Duration ASKED_FOR_LASTS = Duration.ofMinutes(15);

    private static final Pattern SUBQUERY = Pattern.compile("(?i)\\bfrom\\b");

    private record Asked(Instant since, Instant at) {}

    private record Standing(Instant since, Instant keptSince, boolean isRead) {}

    private final Map<String, Pattern> tables = new HashMap<>();
    private final boolean hasViews;
    private final InstantSource clock;
    private final Cache<Monitor, Map<String, Optional<Duration>>> reaches =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();
    private final Map<String, Asked> asked = new ConcurrentHashMap<>();
    private final Map<String, Standing> standing = new ConcurrentHashMap<>();

    /** @param hasViews whether set-up SQL may have made views, through which a monitor reads tables that it does not name */
    Horizon(Set<String> names, boolean hasViews, InstantSource clock) {
        this.hasViews = hasViews;
        names.forEach(name -> tables.put(name, DuckDbStatements.mention(name.substring(name.lastIndexOf('.') + 1))));
        this.clock = clock;
    }

    /**
     * The monitor is about to be evaluated as of this time.
     *
     * @param start of the rows that it asks for now, which after downtime lies further back than it usually reads
     */
    void willRead(Monitor monitor, Instant at, @Nullable Instant start) {
        reachesOf(monitor).forEach((table, reach) -> {
            Instant usual = reach.map(at::minus).orElse(Instant.EPOCH);
            Instant since = start == null ? usual : Collections.min(List.of(usual, start));
            asked.merge(
                    table,
                    new Asked(since, clock.instant()),
                    (old, fresh) -> old.since().isBefore(since) ? old : fresh);
        });
    }

    /**
     * These are all that the daemon runs.
     *
     * @param retention how long deleted rows are kept for a monitor that reads every row, or for none
     */
    public void keepFor(Collection<Monitor> monitors, Collection<Report> reports, Duration retention, Instant now) {
        asked.values().removeIf(old -> old.at().plus(ASKED_FOR_LASTS).isBefore(clock.instant()));
        tables.forEach((table, mention) -> {
            List<Optional<Duration>> needed = Stream.concat(
                            monitors.stream()
                                    .flatMap(monitor ->
                                            Stream.ofNullable(reachesOf(monitor).get(table))),
                            reports.stream()
                                    .filter(report -> report.content() instanceof Report.RowList list
                                            && mention.matcher(
                                                            list.which().from().sql())
                                                    .find())
                                    .map(report -> Optional.of(
                                            report.window().multipliedBy(2).plus(MARGIN))))
                    .toList();
            Instant keptSince = now.minus(needed.stream()
                    .map(reach -> reach.orElse(retention))
                    .max(Comparator.naturalOrder())
                    .orElse(retention));
            boolean bounded = !needed.isEmpty() && needed.stream().allMatch(Optional::isPresent);
            standing.put(table, new Standing(bounded ? keptSince : Instant.EPOCH, keptSince, !needed.isEmpty()));
        });
    }

    /** From when files that still exist are read. */
    Instant since(String table) {
        return Stream.concat(
                        Stream.ofNullable(standing.get(table)).map(Standing::since),
                        Stream.ofNullable(asked.get(table)).map(Asked::since))
                .min(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    /** From when the rows of files that have gone are kept. */
    Instant keptSince(String table) {
        Standing known = standing.get(table);
        return known == null ? Instant.EPOCH : known.keptSince();
    }

    boolean isReadByDaemon(String table) {
        Standing known = standing.get(table);
        return known != null && known.isRead();
    }

    /** How far back it reads each table that it may read. Empty for every row. */
    private Map<String, Optional<Duration>> reachesOf(Monitor monitor) {
        return reaches.get(monitor, this::findReaches);
    }

    private Map<String, Optional<Duration>> findReaches(Monitor monitor) {
        String from = monitor.which().from().sql();
        List<String> subqueries = subqueries(monitor);
        boolean mayUseView = hasViews
                && (!subqueries.isEmpty()
                        || !(monitor.which().from() instanceof Which.Table)
                        || tables.values().stream()
                                .noneMatch(any -> any.matcher(from).find()));
        Map<String, Optional<Duration>> found = new HashMap<>();
        tables.forEach((table, mention) -> {
            if (mayUseView
                    || subqueries.stream().anyMatch(sql -> mention.matcher(sql).find())) {
                found.put(table, Optional.empty());
            } else if (mention.matcher(from).find()) {
                found.put(table, reach(monitor));
            }
        });
        return Map.copyOf(found);
    }

    /** The pieces of its SQL that read a table of their own. */
    private static List<String> subqueries(Monitor monitor) {
        List<String> pieces = new ArrayList<>();
        monitor.what().withSql(sql -> {
            pieces.add(sql);
            return sql;
        });
        pieces.add(Objects.requireNonNullElse(monitor.which().where(), ""));
        pieces.add(monitor.which().expect() instanceof Which.ExpectedQuery expected ? expected.sql() : "");
        pieces.removeIf(sql -> !SUBQUERY.matcher(sql).find());
        return pieces;
    }

    private static Optional<Duration> reach(Monitor monitor) {
        Which which = monitor.which();
        Criterion what = monitor.what();
        if (!(which.from() instanceof Which.Table) || which.time() == null) {
            return Optional.empty();
        }
        boolean looksForKeys = which.discoversKeys() || what.latest() || what.window() == null;
        return Optional.ofNullable(what.reach())
                .map(own -> own.plus(looksForKeys ? which.forgetAfter() : Duration.ZERO)
                        .plus(which.lag())
                        .plus(MARGIN));
    }
}
