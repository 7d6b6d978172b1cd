package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.support.Words;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows, and whether it has lost over half of them.
 *
 * @param rows the catalog's estimate
 * @param usual the most that it has had in two evaluations in a row, yesterday or today
 * @param peak the same for today alone
 * @param lowSince when the estimate fell under half; null while it is not
 * @param count the last exact count since then
 * @param dips the latest few losses that it recovered from, newest first
 */
public record Size(
        long rows,
        long usual,
        long peak,
        @Nullable Instant lowSince,
        @Nullable Count count,
        List<Dip> dips) {
    static final long FEWEST_ROWS = 100;

    private static final int DIPS_KEPT = 8;
    private static final Duration DIPS_COUNT_FOR = Duration.ofDays(70);
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration HOUR = Duration.ofHours(1);

    /** Longer than a catalog takes to show all the effects of one write. */
    private static final Duration SETTLED = Duration.ofMinutes(2);

    public record Count(Instant at, long exact, long estimate) {}

    public record Dip(Instant from, Instant until) {}

    static Size first(long rows) {
        return new Size(rows, rows, rows, null, null, List.of());
    }

    /** @param lastWrite null if the catalog does not show writes */
    Size after(long estimate, @Nullable Instant lastWrite, Instant at) {
        boolean onlyEstimatedAgain = estimate != rows
                && estimate > 0
                && lowSince == null
                && lastWrite != null
                && lastWrite.plus(SETTLED).isBefore(at);
        if (onlyEstimatedAgain) {
            return new Size(estimate, estimate, estimate, null, null, dips);
        }
        if (tooFew(estimate)) {
            return new Size(estimate, usual, peak, lowSince == null ? at : lowSince, count, dips);
        }
        long lasting = Math.min(estimate, rows);
        List<Dip> recovered = lowSince == null || disproved()
                ? dips
                : Stream.concat(Stream.of(new Dip(lowSince, at)), dips.stream())
                        .limit(DIPS_KEPT)
                        .toList();
        return new Size(estimate, Math.max(usual, lasting), Math.max(peak, lasting), null, null, recovered);
    }

    Size onNewDay() {
        return lowSince == null
                ? new Size(rows, Math.max(peak, Math.min(rows, usual)), Math.min(rows, usual), null, null, dips)
                : this;
    }

    /** A table that was found whole is counted again only after a write, and seldom. */
    boolean needsCount(@Nullable Instant lastWrite, Cycle cycle) {
        if (!overdue(cycle)) {
            return false;
        }
        if (count == null) {
            return true;
        }
        boolean written = lastWrite != null && lastWrite.isAfter(count.at());
        boolean old = !count.at().plus(HOUR).isAfter(cycle.at());
        return 2 * rows < count.estimate() || (written && !disproved()) || (old && (written || lastWrite == null));
    }

    /** A loss in a table that had been found whole begins now. */
    Size counted(long exact, Instant at) {
        return new Size(
                rows, usual, peak, disproved() && tooFew(exact) ? at : lowSince, new Count(at, exact, rows), dips);
    }

    /** Whether the estimate has been low for two evaluations, and for longer than is routine. */
    boolean overdue(Cycle cycle) {
        return lowSince != null
                && cycle.seesAgain(lowSince)
                && cycle.at().isAfter(lowSince.plus(routineLength(lowSince, cycle)));
    }

    /** Whether an exact count has shown that the low estimate is wrong. */
    boolean disproved() {
        return count != null && !tooFew(count.exact());
    }

    boolean lost(Cycle cycle) {
        return count != null && !disproved() && overdue(cycle);
    }

    /** An acknowledged loss that is still there after a day is taken to be meant. */
    Size acknowledged(Instant at) {
        return lowSince == null || lowSince.plus(DAY).isAfter(at) ? this : new Size(rows, rows, rows, null, null, dips);
    }

    /** The exact count where it is newer than the estimate. */
    public long best() {
        return count == null ? rows : count.exact();
    }

    Evidence loss() {
        String had = Numbers.format(BigDecimal.valueOf(usual));
        String message = best() == 0
                ? "the table is empty; it had about " + had + " rows"
                : "the table has " + Words.count(best(), "row") + "; it had about " + had;
        return new Evidence(
                message,
                Numbers.format(BigDecimal.valueOf(best())),
                Numbers.format(BigDecimal.valueOf(usual / 2)),
                new Evidence.Band(usual / 2.0, null),
                null,
                null,
                List.of());
    }

    private boolean tooFew(long number) {
        return usual >= FEWEST_ROWS && 2 * number < usual;
    }

    /** Losses are routine after two of them, or after one at this time of day. One may then last twice the longest. */
    private Duration routineLength(Instant since, Cycle cycle) {
        List<Dip> lately = dips.stream()
                .filter(dip -> dip.until().plus(DIPS_COUNT_FOR).isAfter(since))
                .toList();
        if (lately.size() < 2 && lately.stream().noneMatch(dip -> atSameTimeOfDay(dip.from(), since))) {
            return Duration.ZERO;
        }
        return lately.stream()
                .map(dip -> Duration.between(dip.from(), dip.until()))
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .multipliedBy(2)
                .plus(cycle.interval());
    }

    private static boolean atSameTimeOfDay(Instant earlier, Instant later) {
        long apart = Duration.between(earlier, later).plus(HOUR).toSeconds();
        return apart >= DAY.toSeconds() && apart % DAY.toSeconds() <= 2 * HOUR.toSeconds();
    }
}
