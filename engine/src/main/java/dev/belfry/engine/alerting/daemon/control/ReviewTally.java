package dev.belfry.engine.alerting.daemon.control;

import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.alerting.store.history.Firings;
import dev.belfry.engine.querying.report.Review;
import dev.belfry.engine.querying.report.Review.Figures;
import dev.belfry.engine.querying.report.Review.Group;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.yaml.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Adds up the firings and pages that one caller may see into a {@link Review}. */
public final class ReviewTally {
    private static final String NO_TEAM = "(operator)";

    private final Visibility visibility;
    private final @Nullable String onlyTeam;
    private final ZoneId zone;
    private final Sums total = new Sums();
    private final Map<String, Sums> teams = new HashMap<>();
    private final Map<String, Sums> monitors = new HashMap<>();
    private final Map<LocalDate, Map<String, Long>> nights = new TreeMap<>();

    private ReviewTally(Visibility visibility, @Nullable String onlyTeam, ZoneId zone) {
        this.visibility = visibility;
        this.onlyTeam = onlyTeam;
        this.zone = zone;
    }

    /** @param team null for all that the caller sees */
    public static Review of(
            Firings firings, Visibility visibility, @Nullable String team, Instant from, Instant to, ZoneId zone) {
        List<String> known = visibility.teams().stream().map(Team::name).toList();
        if (team != null && !known.contains(team)) {
            throw Refusal.notFound(Spelling.unknown("team", team, known));
        }
        if (!from.isBefore(to)) {
            throw new Refusal("the start, " + from + ", must be before the end, " + to);
        }
        var tally = new ReviewTally(visibility, team, zone);
        firings.catchUp();
        firings.forEach(from, to, firing -> tally.sumsOf(firing).forEach(sums -> sums.add(firing)));
        firings.forEachPage(from, to, tally::addPage);
        return tally.review(from, to);
    }

    private void addPage(Instant at, Firing firing) {
        LocalDateTime time = LocalDateTime.ofInstant(at, zone);
        boolean morning = time.toLocalTime().isBefore(Review.NIGHT_ENDS);
        boolean night = morning || !time.toLocalTime().isBefore(Review.NIGHT_BEGINS);
        List<Sums> counted = sumsOf(firing);
        counted.forEach(sums -> sums.addPage(night));
        if (night && !counted.isEmpty()) {
            nights.computeIfAbsent(time.toLocalDate().minusDays(morning ? 1 : 0), evening -> new TreeMap<>())
                    .merge(firing.monitor(), 1L, Long::sum);
        }
    }

    /** Empty for a firing that is not part of this review. */
    private List<Sums> sumsOf(Firing firing) {
        String team = visibility.teamOf(firing.monitor(), firing.key());
        if (!visibility.sees(firing.monitor(), firing.source(), firing.key())
                || (onlyTeam != null && !onlyTeam.equals(team))) {
            return List.of();
        }
        return List.of(
                total,
                teams.computeIfAbsent(Objects.requireNonNullElse(team, NO_TEAM), name -> new Sums()),
                monitors.computeIfAbsent(firing.monitor(), name -> new Sums()));
    }

    private Review review(Instant from, Instant to) {
        return new Review(
                from,
                to,
                total.figures(),
                Set.of(NO_TEAM).containsAll(teams.keySet()) ? List.of() : noisiestFirst(teams),
                noisiestFirst(monitors),
                nights.entrySet().stream()
                        .map(night -> new Review.Night(
                                night.getKey(),
                                night.getValue().values().stream()
                                        .mapToLong(Long::longValue)
                                        .sum(),
                                Collections.max(night.getValue().entrySet(), Map.Entry.comparingByValue())
                                        .getKey()))
                        .toList());
    }

    private static List<Group> noisiestFirst(Map<String, Sums> groups) {
        return groups.entrySet().stream()
                .map(group -> new Group(group.getKey(), group.getValue().figures()))
                .sorted(Comparator.comparingLong(
                                (Group group) -> -group.figures().pages())
                        .thenComparing(Group::name))
                .toList();
    }

    private static final class Sums {
        private final LongStream.Builder toAcknowledge = LongStream.builder();
        private final LongStream.Builder toResolve = LongStream.builder();
        private long pages;
        private long nightPages;
        private long incidents;
        private long acknowledged;
        private long falseAlarms;
        private long real;

        void addPage(boolean night) {
            pages++;
            nightPages += night ? 1 : 0;
        }

        void add(Firing firing) {
            incidents++;
            acknowledged += firing.acknowledgedAt() == null ? 0 : 1;
            falseAlarms += firing.mark() == Firing.Mark.FALSE_ALARM ? 1 : 0;
            real += firing.mark() == Firing.Mark.REAL ? 1 : 0;
            addSpan(toAcknowledge, firing.pagedAt(), firing.acknowledgedAt());
            addSpan(toResolve, firing.firedAt(), firing.resolvedAt());
        }

        Figures figures() {
            return new Figures(
                    pages,
                    nightPages,
                    incidents,
                    acknowledged,
                    median(toAcknowledge),
                    median(toResolve),
                    falseAlarms,
                    real);
        }

        private static void addSpan(LongStream.Builder spans, @Nullable Instant start, @Nullable Instant end) {
            if (start != null && end != null && !end.isBefore(start)) {
                spans.add(Duration.between(start, end).toSeconds());
            }
        }

        private static @Nullable Long median(LongStream.Builder spans) {
            long[] sorted = spans.build().sorted().toArray();
            return sorted.length == 0 ? null : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        }
    }
}
