package dev.belfry.engine.querying.estimate;

import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.bigquery.BigQuerySource;
import dev.belfry.rules.text.ByteSizes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * What BigQuery will bill for a plan, from a dry run of each statement. Each list has the costliest first.
 *
 * @param lookBacks are sent only when they are needed, and so are no part of the sums
 */
public record BytesEstimate(
        long bytesPerDay, BigDecimal dollarsPerDay, List<Billed> statements, List<Billed> lookBacks) {
    private static final long LEAST_BILLED = 10L << 20;

    public record Billed(List<String> monitors, long bytes, long bytesPerDay) {}

    /** @param fault hears of each statement that BigQuery would refuse at every run */
    public static BytesEstimate of(SourcePlan plan, BigQuerySource source, Consumer<String> fault) {
        List<Billed> regular = new ArrayList<>();
        List<Billed> lookBacks = new ArrayList<>();
        for (SourcePlan.PlannedStatement statement : plan.statements()) {
            String monitors = String.join(", ", statement.monitors());
            try {
                long bytes = Math.max(LEAST_BILLED, source.bytesRead(statement.sql()));
                if (statement.perDay() == null) {
                    lookBacks.add(new Billed(statement.monitors(), bytes, 0));
                    continue;
                }
                long perDay =
                        statement.perDay().multiply(BigDecimal.valueOf(bytes)).longValue();
                regular.add(new Billed(statement.monitors(), bytes, perDay));
                if (bytes > source.settings().maxBytesBilled()) {
                    fault.accept(monitors + ": a statement would read " + ByteSizes.format(bytes)
                            + ", which is above max_bytes_billed");
                }
            } catch (SourceException e) {
                fault.accept(monitors + ": " + e.getMessage());
            }
        }
        regular.sort(Comparator.comparingLong(Billed::bytesPerDay).reversed());
        lookBacks.sort(Comparator.comparingLong(Billed::bytes).reversed());
        long total = regular.stream().mapToLong(Billed::bytesPerDay).sum();
        return new BytesEstimate(total, BigQuerySource.dollars(total), regular, lookBacks);
    }
}
