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
record MeasureMonitors(RecentRows recent, Hours hours, Cadence cadence) {
    static final String LEARNED_VOLUME = "measure: count(*)\nper: 1d\nanomaly: both";

    private static final int FEWEST_DAYS = 3;
    private static final int FEWEST_ROWS = 10;
    private static final int FEWEST_TO_LEARN = 100;
    private static final double UNEVEN = 1.5;
    private static final double MARGIN = 2;
    private static final double NOISE_PERCENT = 1;
    /** If a key has more rows an hour than this, they are taken for events and not for runs of a job. */
    private static final int MOST_RUNS = 4;

    void suggest(RuleText text, ColumnRoles roles, @Nullable StatusColumn status) {
        if (status != null) {
            failures(text, status);
        }
        if (!learnedVolume(text) && !volume(text, 1)) {
            volume(text, 7);
        }
        roles.numbers().forEach(field -> greatest(text, field));
        roles.filled().forEach(field -> nulls(text, field));
    }

    /** If failures are rare, each one alerts. Otherwise only a rise of their share does. */
    private void failures(RuleText text, StatusColumn status) {
        List<Double> days = hours.worstOfEachDay(1, hour -> Hours.sum(hour, Hours.Hour::failures));
        if (days.stream().filter(failures -> failures > 0).count() > Math.max(1, days.size() / 4)) {
            share(Hours.Hour::failures).ifPresent(usual -> failureRate(text, status, usual));
            return;
        }
        long keyHours = (long) hours.all().size() * cadence.byKey().size();
        boolean runs = hours.rows() <= MOST_RUNS * keyHours && recent.time().kind() != Column.Kind.DATE;
        text.monitor("failed", status.seen() + (runs ? " The alert stays open until the next run is good." : ""))
                .map("which", NamedColumn.by(cadence.keys()))
                .what("sql: " + Yaml.scalar(status.failed()), "window: " + (runs ? "7d\nlatest: true" : shortWindow()));
    }

    private static void failureRate(RuleText text, StatusColumn status, Usual usual) {
        String measure = "100.0 * count(case when " + status.failed() + " then 1 end) / nullif(count(*), 0)";
        String routine = " Failures are routine: up to " + percent(usual) + " of a day's rows" + usual.exceptions();
        text.monitor("failure-rate", status.seen() + routine)
                .what("measure: " + Yaml.scalar(measure), "window: 1d", "above: " + shareLimit(usual))
                .key("every", "1h")
                .key("summary", "${value}% of the last day's rows are failures");
    }

    /** False unless the days differ so much, by weekday or by growth, that one floor would miss half a busy day. */
    private boolean learnedVolume(RuleText text) {
        List<Double> days = hours.whole().worstOfEachDay(Hours.A_DAY, day -> Hours.sum(day, Hours.Hour::rows));
        if (days.size() < Suggester.TO_LEARN.toDays()) {
            return false;
        }
        long fewest = Math.round(1 / Usual.of(scarcity(1), 0).worst());
        long usual = Math.round(days.stream().sorted().toList().get(days.size() / 2));
        if (usual < FEWEST_TO_LEARN || usual < UNEVEN * fewest) {
            return false;
        }
        String seen = "A usual day had %s and a quiet one %d, so what each day should have is learned."
                .formatted(Words.count(usual, "row"), fewest);
        text.monitor("volume", seen).what(LEARNED_VOLUME).hourlyWarning();
        return true;
    }

    /** False if such a window is too often nearly empty, as a day is where nothing runs at the weekend. */
    private boolean volume(RuleText text, int days) {
        List<Double> scarcity = scarcity(days);
        if (scarcity.size() < FEWEST_DAYS) {
            return false;
        }
        Usual usual = Usual.of(scarcity, 0);
        long fewest = Math.round(1 / usual.worst());
        if (fewest < FEWEST_ROWS) {
            return false;
        }
        String span = days == 1 ? "24 hours" : days + " days";
        String limit = Usual.round(Math.floor(fewest / MARGIN), RoundingMode.FLOOR);
        text.monitor("volume-low", "Any " + span + " had at least " + Words.count(fewest, "row") + usual.exceptions())
                .what("measure: count(*)", "window: " + days + "d", "below: " + limit)
                .hourlyWarning();
        return true;
    }

    /** For each day, one over the rows of its emptiest window, so that the worst is the greatest. */
    private List<Double> scarcity(int days) {
        return hours.whole().worstOfEachDay(days * Hours.A_DAY, window -> 1 / Hours.sum(window, Hours.Hour::rows));
    }

    private void greatest(RuleText text, NamedColumn field) {
        List<Double> days =
                hours.worstOfEachDay(1, hour -> hour.get(0).greatest().getOrDefault(field, Double.NaN));
        if (days.size() < FEWEST_DAYS) {
            return;
        }
        Usual usual = Usual.of(days, 0);
        if (usual.worst() > 0 && Double.isFinite(usual.worst() * MARGIN)) {
            String most = Numbers.rounded(BigDecimal.valueOf(usual.worst()), null);
            String measure = Yaml.scalar("max(" + field.inSql() + ")");
            String limit = Usual.round(usual.worst() * MARGIN, RoundingMode.CEILING);
            text.monitor(field.name() + "-high", field.name() + " was at most " + most + usual.exceptions())
                    .map("which", NamedColumn.by(cadence.keys()))
                    .what("measure: " + measure, "window: " + shortWindow(), "above: " + limit)
                    .key("severity", "warning")
                    .key("no_data", "ok");
        }
    }

    private void nulls(RuleText text, NamedColumn field) {
        share(hour -> hour.nulls().getOrDefault(field, 0.0)).ifPresent(usual -> {
            String seen = usual.worst() == 0 ? "never NULL" : "NULL in up to " + percent(usual) + " of a day's rows";
            List<String> with = List.of("column: " + Yaml.scalar(field.typed()), "max_percent: " + shareLimit(usual));
            text.monitor(field.name() + "-null", field.name() + " was " + seen + usual.exceptions())
                    .use("checks/null-rate", with)
                    .what("window: 1d")
                    .hourlyWarning();
        });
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
