package dev.belfry.engine.querying.report;

import dev.belfry.engine.querying.criteria.slo.SloReport;
import dev.belfry.notifiers.Notification.Table;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An {@link SloReport} as people read it. */
public final class SloTables {
    private SloTables() {}

    public static Table totals(SloReport report) {
        return new Table(
                "By key",
                List.of("key", "days", "days missed", "fresh", "late runs", "budget left"),
                report.totals().stream()
                        .map(total -> cells(
                                total.key(),
                                total.days(),
                                total.daysMissed(),
                                percent(total.share()),
                                total.lateRuns(),
                                plain(total.budgetLeft())))
                        .toList());
    }

    public static Table days(SloReport report) {
        return new Table(
                "By day",
                List.of("key", "day", "minutes", "good", "fresh", "late runs", "budget left", "met"),
                report.days().stream()
                        .map(day -> cells(
                                day.key(),
                                day.day(),
                                day.minutes(),
                                day.goodMinutes(),
                                percent(day.share()),
                                day.lateRuns(),
                                plain(day.budgetLeft()),
                                day.met() ? "yes" : "no"))
                        .toList());
    }

    private static List<@Nullable String> cells(Object... values) {
        return Stream.of(values).<@Nullable String>map(Object::toString).toList();
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    /** Rounded down, so that a miss never looks like the objective. */
    private static String percent(BigDecimal share) {
        return share.movePointRight(2).setScale(1, RoundingMode.DOWN) + "%";
    }
}
