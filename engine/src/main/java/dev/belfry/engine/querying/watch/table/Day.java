package dev.belfry.engine.querying.watch.table;

import dev.belfry.engine.querying.criteria.rhythm.Loads;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a table today. It joins the table's history when the day is over.
 *
 * @param loads a bit for each five minutes from {@code start} in which it was seen to change
 * @param lastRows at the last evaluation at which it had not lost over half
 * @param added the rows that were added
 * @param rebuilt whether a new table took its name
 * @param disturbed whether its growth says nothing: the day was not seen whole, the table was in trouble, or removed
 *     rows may have hidden added ones
 */
public record Day(
        Instant start,
        BigInteger loads,
        long startRows,
        long lastRows,
        CatalogTable.@Nullable Inserts inserts,
        long added,
        boolean rebuilt,

        boolean disturbed) {
    private static final Duration SLOT = Duration.ofMinutes(Loads.SLOT_MINUTES);

    /** Changes in evaluations that follow each other this closely are one load. */
    private static final Duration WITHOUT_PAUSE = Duration.ofMinutes(15);

    static Day begin(Cycle cycle, long rows, CatalogTable.@Nullable Inserts inserts, boolean disturbed) {
        return new Day(cycle.today(), BigInteger.ZERO, rows, rows, inserts, 0, false, disturbed);
    }

    /**
     * Prefers the database's count of inserts, if it has one, since its estimate of the rows can jump without a write.
     */
    Day after(Size size, CatalogTable.@Nullable Inserts next, boolean written, boolean rebuiltNow, Cycle cycle) {
        long rows = size.loss() == null ? size.rows() : lastRows;
        Long inserted = next == null || inserts == null ? null : next.since(inserts);
        long more = inserted != null ? inserted : Math.max(0, rows - lastRows);
        boolean hidden = !rebuilt && !rebuiltNow && inserted == null && (next != null || rows < lastRows);
        boolean lateIntoNextDay = cycle.followsGap() && isOver(cycle);
        return new Day(
                start,
                written ? withLoad(cycle) : loads,
                startRows,
                rows,
                next,
                added + more,
                rebuilt || rebuiltNow,
                disturbed || lateIntoNextDay || hidden);
    }

    /** All the rows of a rebuilt table are new. */
    public long growth() {
        return rebuilt ? lastRows : added;
    }

    Day inTrouble() {
        return new Day(start, loads, startRows, lastRows, inserts, added, rebuilt, true);
    }

    Day next(Cycle cycle) {
        return begin(cycle, lastRows, inserts, cycle.followsGap());
    }

    boolean isOver(Cycle cycle) {
        return cycle.today().isAfter(start);
    }

    public Loads toLoads() {
        Loads all = new Loads();
        IntStream.range(0, loads.bitLength())
                .filter(loads::testBit)
                .forEach(slot -> all.add(start.plus(SLOT.multipliedBy(slot))));
        return all;
    }

    private BigInteger withLoad(Cycle cycle) {
        int slot = slot(cycle.at());
        Instant previous = cycle.previous();
        boolean goesOn =
                previous != null && !previous.plus(WITHOUT_PAUSE).isBefore(cycle.at()) && loads.testBit(slot(previous));
        int from = previous != null && goesOn ? Math.min(slot, slot(previous)) : slot;
        return loads.or(BigInteger.ZERO.setBit(slot + 1).subtract(BigInteger.ZERO.setBit(from)));
    }

    private int slot(Instant time) {
        return (int) Math.max(0, (time.getEpochSecond() - start.getEpochSecond()) / SLOT.toSeconds());
    }
}
