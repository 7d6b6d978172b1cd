package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.support.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The monitors that follow from the table's hours: failures, volume, large values and NULLs. */
record Measures(Recent recent, Hours hours, Cadence cadence) {
    private static final int FEWEST_DAYS = 3;
    private static final int FEWEST_ROWS = 10;
    private static final int FEWEST_TO_LEARN = 100;
    private static final double UNEVEN = 1.5;
    private static final double MARGIN = 2;
    private static final double NOISE_PERCENT = 1;
    /** More rows an hour for each key, and they are events rather than runs of a job. */
    private static final int MOST_RUNS = 4;

    void suggest(RuleText text, Roles roles, @Nullable Status status) {
        if (status != null) {
            failures(text, status);
        }
        if (!learnedVolume(text) && !volume(text, 1)) {
            volume(text, 7);
        }
        roles.numbers().forEach(field -> greatest(text, field));
        roles.filled().forEach(field -> nulls(text, field));
    }

    /** Each failure is news if they are rare. Otherwise only a rise of their share is. */
    private void failures(RuleText text, Status status) {
        List<Double> days = hours.worstOfEachDay(1, hour -> Hours.sum(hour, Hours.Hour::failures));
        if (days.stream().filter(failures -> failures > 0).count() <= Math.max(1, days.size() / 4)) {
            boolean runs = hours.rows()
                            <= (long) MOST_RUNS
                                    * hours.all().size()
                                    * cadence.beats().size()
                    && recent.time().kind() != Column.Kind.DATE;
            String failed = "sql: " + Yaml.scalar(status.failed());
            text.monitor("failed", status.seen() + (runs ? " The alert stays open until the next run is good." : ""))
                    .map("which", cadence.by())
                    .map(
                            "what",
                            runs
                                    ? List.of(failed, "window: 7d", "latest: true")
                                    : List.of(failed, "window: " + shortWindow()));
            return;
        }
        String measure = "100.0 * count(case when " + status.failed() + " then 1 end) / nullif(count(*), 0)";
        share(Hours.Hour::failures)
                .ifPresent(usual -> text.monitor(
                                "failure-rate",
                                status.seen() + " Failures are routine: up to " + percent(usual) + " of a day's rows"
                                        + usual.exceptions())
                        .map(
                                "what",
                                List.of(
                                        "measure: " + Yaml.scalar(measure),
                                        "window: 1d",
                                        "above: " + shareLimit(usual)))
                        .key("every", "1h")
                        .key("summary", "${value}% of the last day's rows are failures"));
    }

    /** False unless the days differ so much, by weekday or by growth, that one floor would miss half a busy day. */
    private boolean learnedVolume(RuleText text) {
        List<Double> days = hours.whole().worstOfEachDay(Hours.A_DAY, day -> Hours.sum(day, Hours.Hour::rows)).stream()
                .sorted()
                .toList();
        if (days.size() < Suggester.TO_LEARN.toDays()) {
            return false;
        }
        List<Double> scarcity = hours.whole().worstOfEachDay(Hours.A_DAY, day -> 1 / Hours.sum(day, Hours.Hour::rows));
        long fewest = Math.round(1 / Usual.of(scarcity, 0).worst());
        long usual = Math.round(days.get(days.size() / 2));
        if (usual < FEWEST_TO_LEARN || usual < UNEVEN * fewest) {
            return false;
        }
        text.monitor(
                        "volume",
                        "A usual day had %s and a quiet one %d, so what each day should have is learned."
                                .formatted(Words.count(usual, "row"), fewest))
                .map("what", List.of("measure: count(*)", "per: 1d", "anomaly: both"))
                .key("every", "1h")
                .key("severity", "warning");
        return true;
    }

    /** False if such a window is too often nearly empty, as a day is where nothing runs at the weekend. */
    private boolean volume(RuleText text, int days) {
        List<Double> scarcity =
                hours.whole().worstOfEachDay(days * Hours.A_DAY, window -> 1 / Hours.sum(window, Hours.Hour::rows));
        if (scarcity.size() < FEWEST_DAYS) {
            return false;
        }
        Usual usual = Usual.of(scarcity, 0);
        long fewest = Math.round(1 / usual.worst());
        if (fewest < FEWEST_ROWS) {
            return false;
        }
        text.monitor(
                        "volume-low",
                        "Any %s had at least %s%s"
                                .formatted(
                                        days == 1 ? "24 hours" : days + " days",
                                        Words.count(fewest, "row"),
                                        usual.exceptions()))
                .map(
                        "what",
                        List.of(
                                "measure: count(*)",
                                "window: " + days + "d",
                                "below: " + Usual.round(Math.floor(fewest / MARGIN), RoundingMode.FLOOR)))
                .key("every", "1h")
                .key("severity", "warning");
        return true;
    }

    private void greatest(RuleText text, Field field) {
        List<Double> days =
                hours.worstOfEachDay(1, hour -> hour.get(0).greatest().getOrDefault(field, Double.NaN));
        if (days.size() < FEWEST_DAYS) {
            return;
        }
        Usual usual = Usual.of(days, 0);
        if (usual.worst() > 0 && Double.isFinite(usual.worst() * MARGIN)) {
            text.monitor(
                            field.name() + "-high",
                            field.name() + " was at most " + Numbers.rounded(BigDecimal.valueOf(usual.worst()), null)
                                    + usual.exceptions())
                    .map("which", cadence.by())
                    .map(
                            "what",
                            List.of(
                                    "measure: " + Yaml.scalar("max(" + field.inSql() + ")"),
                                    "window: " + shortWindow(),
                                    "above: " + Usual.round(usual.worst() * MARGIN, RoundingMode.CEILING)))
                    .key("severity", "warning")
                    .key("no_data", "ok");
        }
    }

    private void nulls(RuleText text, Field field) {
        share(hour -> hour.nulls().getOrDefault(field, 0.0))
                .ifPresent(usual -> text.monitor(
                                field.name() + "-null",
                                field.name()
                                        + (usual.worst() == 0
                                                ? " was never NULL"
                                                : " was NULL in up to " + percent(usual) + " of a day's rows")
                                        + usual.exceptions())
                        .key("use", "checks/null-rate")
                        .map(
                                "with",
                                List.of("column: " + Yaml.scalar(field.typed()), "max_percent: " + shareLimit(usual)))
                        .map("what", List.of("window: 1d"))
                        .key("every", "1h")
                        .key("severity", "warning"));
    }

    /** The percentage of a day's rows. Empty if history is too short, or the share too high for a limit above it. */
    private Optional<Usual> share(ToDoubleFunction<Hours.Hour> part) {
        List<Double> days = hours.whole()
                .worstOfEachDay(Hours.A_DAY, day -> 100 * Hours.sum(day, part) / Hours.sum(day, Hours.Hour::rows));
        return days.size() < FEWEST_DAYS
                ? Optional.empty()
                : Optional.of(Usual.of(days, NOISE_PERCENT)).filter(usual -> usual.worst() * MARGIN < 100);
    }

    private String shortWindow() {
        return recent.time().kind() == Column.Kind.DATE ? "1d" : "1h";
    }

    private static String shareLimit(Usual usual) {
        return Usual.round(Math.max(NOISE_PERCENT, usual.worst() * MARGIN), RoundingMode.CEILING);
    }

    private static String percent(Usual usual) {
        return Usual.round(usual.worst(), RoundingMode.CEILING) + "%";
    }
}
