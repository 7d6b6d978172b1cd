package dev.belfry.engine.querying.cost;

import dev.belfry.engine.querying.source.bigquery.BigQuerySource;
import dev.belfry.notifiers.Notification.Table;
import dev.belfry.rules.text.ByteSizes;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link CostReport} as people read it. */
public final class CostTables {
    private static final BigDecimal HOUR_SECONDS = BigDecimal.valueOf(3600);

    private CostTables() {}

    public static List<Table> all(CostReport report) {
        return report.billsBytes() ? List.of(groups(report)) : List.of(groups(report), warehouses(report));
    }

    public static Table groups(CostReport report) {
        List<String> columns = new ArrayList<>(report.by());
        columns.addAll(List.of("relative cost", "worst day", "queries"));
        columns.addAll(
                report.billsBytes()
                        ? List.of("billed", "dollars on demand")
                        : List.of("hours saved if aligned", "hours saved if gone"));
        return new Table(
                "Relative cost",
                columns,
                report.groups().stream()
                        .map(group -> cells(group, report.billsBytes()))
                        .toList());
    }

    public static Table warehouses(CostReport report) {
        return new Table(
                "Uptime, simulated with an auto-suspend of "
                        + Durations.format(Duration.ofSeconds(report.autoSuspendSeconds())),
                List.of("warehouse", "hours awake", "resumes"),
                report.warehouses().stream()
                        .map(warehouse -> Arrays.<@Nullable String>asList(
                                warehouse.name(),
                                hours(warehouse.uptimeSeconds()),
                                String.valueOf(warehouse.resumes())))
                        .toList());
    }

    private static List<@Nullable String> cells(CostReport.Group group, boolean billsBytes) {
        CostReport.Saving saving = group.saving();
        List<@Nullable String> cells = new ArrayList<>(group.key().values());
        cells.add(share(group.relativeCost()));
        cells.add(share(Collections.max(
                group.days().stream().map(CostReport.Day::relativeCost).toList())));
        cells.add(String.valueOf(group.queries()));
        if (billsBytes) {
            cells.add(ByteSizes.format(group.bytesBilled()));
            cells.add(BigQuerySource.dollars(group.bytesBilled()).toPlainString());
        } else {
            cells.add(saving == null ? "" : hours(saving.ifAlignedSeconds()));
            cells.add(saving == null ? "" : hours(saving.ifGoneSeconds()));
        }
        return cells;
    }

    private static String share(BigDecimal share) {
        return share.setScale(3, RoundingMode.HALF_UP).toPlainString();
    }

    private static String hours(long seconds) {
        return BigDecimal.valueOf(seconds)
                .divide(HOUR_SECONDS, 1, RoundingMode.HALF_UP)
                .toPlainString();
    }
}
