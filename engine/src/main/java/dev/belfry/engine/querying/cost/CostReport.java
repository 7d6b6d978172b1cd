package dev.belfry.engine.querying.cost;

import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who kept the warehouses of one source awake. Times are seconds, simulated with one auto-suspend.
 *
 * @param groups the costliest first
 * @param warehouses the longest awake first
 */
public record CostReport(
        String source,
        Instant from,
        Instant to,
        long autoSuspendSeconds,
        List<String> by,
        List<Group> groups,
        List<Warehouse> warehouses) {

    /** Above this, a group deserves a word with its owner. */
    public static final BigDecimal HIGH = new BigDecimal("0.5");

    /**
     * @param relativeCost over the whole span
     * @param days in order; those without a query are left out
     * @param saving null for all but the costliest groups
     */
    public record Group(
            Key key,
            BigDecimal relativeCost,
            long queries,
            List<Day> days,
            @Nullable Saving saving) {
        public boolean deservesAttention() {
            return relativeCost.compareTo(HIGH) > 0;
        }
    }

    public record Day(LocalDate day, BigDecimal relativeCost, long queries) {}

    /**
     * @param uptimeSeconds of the warehouses that the group used, with everyone's queries
     * @param ifAlignedSeconds how much less it would be if each hour's queries of the group started together, on the hour
     * @param ifGoneSeconds how much less it would be without them
     */
    public record Saving(long uptimeSeconds, long ifAlignedSeconds, long ifGoneSeconds) {
        Saving plus(Saving other) {
            return new Saving(
                    uptimeSeconds + other.uptimeSeconds,
                    ifAlignedSeconds + other.ifAlignedSeconds,
                    ifGoneSeconds + other.ifGoneSeconds);
        }
    }

    /** @param name empty if the history names no warehouse */
    public record Warehouse(String name, long uptimeSeconds, int resumes) {}
}
