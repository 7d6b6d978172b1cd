package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.source.BigQuerySource;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.ByteSizes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * What BigQuery will bill for a plan's regular statements, from a dry run of each.
 *
 * @param statements the costliest first
 */
public record BytesEstimate(long bytesPerDay, BigDecimal dollarsPerDay, List<Billed> statements) {
    private static final long LEAST_BILLED = 10L << 20;

    public record Billed(List<String> monitors, long bytes, long bytesPerDay) {}

    /** @param fault hears of each statement that BigQuery would refuse */
    public static BytesEstimate of(SourcePlan plan, BigQuerySource source, Consumer<String> fault) {
        List<Billed> billed = new ArrayList<>();
        for (SourcePlan.PlannedStatement statement : plan.statements()) {
            String monitors = String.join(", ", statement.monitors());
            try {
                long bytes = Math.max(LEAST_BILLED, source.bytesRead(statement.sql()));
                if (bytes > source.settings().maxBytesBilled()) {
                    fault.accept(monitors + ": a statement would read " + ByteSizes.format(bytes)
                            + ", which is above max_bytes_billed");
                }
                if (statement.perDay() != null) {
                    long perDay = statement
                            .perDay()
                            .multiply(BigDecimal.valueOf(bytes))
                            .longValue();
                    billed.add(new Billed(statement.monitors(), bytes, perDay));
                }
            } catch (SourceException e) {
                fault.accept(monitors + ": " + e.getMessage());
            }
        }
        billed.sort(Comparator.comparingLong(Billed::bytesPerDay).reversed());
        long total = billed.stream().mapToLong(Billed::bytesPerDay).sum();
        return new BytesEstimate(total, BigQuerySource.dollars(total), billed);
    }
}
