package dev.belfry.engine.querying.cost;

import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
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

    /** Whether it is about bytes, as on BigQuery, and so has no warehouses and no savings. */
    public boolean billsBytes() {
        return !groups.isEmpty() && groups.get(0).days().get(0).bytesBilled() != null;
    }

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
        public long bytesBilled() {
            return days.stream()
                    .map(Day::bytesBilled)
                    .filter(Objects::nonNull)
                    .mapToLong(Long::longValue)
                    .sum();
        }

        public boolean deservesAttention() {
            return relativeCost.compareTo(HIGH) > 0;
        }
    }

    /** @param bytesBilled null unless the source bills bytes */
    public record Day(
            LocalDate day,
            BigDecimal relativeCost,
            long queries,
            @Nullable Long bytesBilled) {}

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
