package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.source.catalog.Load;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.support.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows, and whether it has lost over half of them.
 *
 * @param rows the catalog's estimate
 * @param usual the most that it has had in two evaluations in a row, yesterday or today
 * @param peak the same for today alone
 * @param loss null unless the estimate is under half of {@code usual}
 */
public record Size(
        long rows, long usual, long peak, @Nullable Loss loss, Reloads reloads) {
    static final long FEWEST_ROWS = 100;

    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration HOUR = Duration.ofHours(1);

    /** Longer than a catalog takes to show all the effects of one write. */
    private static final Duration SETTLED = Duration.ofMinutes(2);

    /**
     * @param fewest the lowest estimate since it began
     * @param beingWritten whether one transaction has been writing to the table since the last evaluation
     * @param count the last exact count since it began
     */
    public record Loss(
            Instant since,
            long fewest,
            boolean beingWritten,
            @Nullable Count count) {}

    public record Count(Instant at, long exact, long estimate) {}

    static Size of(long rows, Reloads reloads) {
        return new Size(rows, rows, rows, null, reloads);
    }

    /** @param lastWrite null if the catalog does not show writes */
    Size after(long estimate, @Nullable Instant lastWrite, boolean beingWritten, Instant at) {
        boolean unwritten = lastWrite != null && lastWrite.plus(SETTLED).isBefore(at);
        if (loss == null && unwritten && estimate != rows && estimate > 0) {
            // The database has only estimated the same rows anew.
            return of(estimate, reloads);
        }
        if (tooFew(estimate)) {
            Loss next = loss == null
                    ? new Loss(at, estimate, false, null)
                    : new Loss(loss.since(), Math.min(loss.fewest(), estimate), beingWritten, loss.count());
            return new Size(estimate, usual, peak, next, reloads);
        }
        long lasting = Math.min(estimate, rows);
        Reloads known = loss == null || disproved() ? reloads : reloads.with(loss.since(), at);
        return new Size(estimate, Math.max(usual, lasting), Math.max(peak, lasting), null, known);
    }

    Size withPast(List<Load> past) {
        return new Size(rows, usual, peak, loss, reloads.withPast(past, usual));
    }

    Size onNewDay() {
        long lasting = Math.min(rows, usual);
        return loss == null ? new Size(rows, Math.max(peak, lasting), lasting, null, reloads) : this;
    }

    /** If a count has shown that the rows are there, they are counted again only after a write, and seldom. */
    boolean needsCount(@Nullable Instant lastWrite, Cycle cycle) {
        Count count = count();
        if (count == null || !overdue(cycle)) {
            return overdue(cycle);
        }
        boolean written = lastWrite != null && lastWrite.isAfter(count.at());
        boolean old = !count.at().plus(HOUR).isAfter(cycle.at());
        return 2 * rows < count.estimate() || (written && !disproved()) || (old && (written || lastWrite == null));
    }

    /** If the last count found the rows and this one does not, the loss begins now. */
    Size counted(long exact, Instant at) {
        Loss before = Objects.requireNonNull(loss);
        Instant since = disproved() && tooFew(exact) ? at : before.since();
        return new Size(
                rows, usual, peak, new Loss(since, before.fewest(), false, new Count(at, exact, rows)), reloads);
    }

    /** Whether the estimate has been low for two evaluations, and no reload explains that. */
    boolean overdue(Cycle cycle) {
        return loss != null
                && cycle.seesAgain(loss.since())
                && cycle.at().isAfter(loss.since().plus(reloads.allowance(loss.since(), cycle.interval())))
                && !(loss.count() == null && isBeingRefilled(loss, cycle.at()));
    }

    /** Whether the estimate is low, and no exact count has shown it to be wrong. */
    boolean seemsLow() {
        return loss != null && !disproved();
    }

    boolean lost(Cycle cycle) {
        return count() != null && !disproved() && overdue(cycle);
    }

    /** An acknowledged loss that is still there after a day is taken to be meant. */
    Size acknowledged(Instant at) {
        return loss == null || loss.since().plus(DAY).isAfter(at) ? this : of(rows, reloads);
    }

    /** The exact count if there is one, and else the estimate. */
    public long best() {
        Count count = count();
        return count == null ? rows : count.exact();
    }

    Evidence evidence() {
        String had = Numbers.format(usual);
        String message = best() == 0
                ? "the table is empty; it had about " + had + " rows"
                : "the table has " + Words.count(best(), "row") + "; it had about " + had;
        return Evidence.of(
                message, Numbers.format(best()), Numbers.format(usual / 2), new Evidence.Band(usual / 2.0, null));
    }

    /** A table that merely goes on growing as before is too slow to pass for one that is being reloaded. */
    private boolean isBeingRefilled(Loss low, Instant at) {
        double waited = (double) Duration.between(low.since(), at).toMillis() / Reloads.LONGEST_UNKNOWN.toMillis();
        double regained = (double) (rows - low.fewest()) / (usual - low.fewest());
        return waited < 1 && (low.beingWritten() || regained >= waited / 2);
    }

    private @Nullable Count count() {
        return loss == null ? null : loss.count();
    }

    private boolean disproved() {
        return count() != null && !tooFew(best());
    }

    private boolean tooFew(long number) {
        return usual >= FEWEST_ROWS && 2 * number < usual;
    }
}
