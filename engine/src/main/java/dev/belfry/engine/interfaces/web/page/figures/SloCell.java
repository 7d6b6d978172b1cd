package dev.belfry.engine.interfaces.web.page.figures;

import dev.belfry.engine.alerting.daemon.chart.Point;
import dev.belfry.engine.interfaces.web.page.Show;
import dev.belfry.engine.support.Words;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One day of one pipeline, or several of them added up.
 *
 * @param missed whether some pipeline missed the objective
 * @param partial whether some pipeline's day was not judged to its end
 * @param stale when one pipeline's data was stale, in words
 */
public record SloCell(long sampled, long good, long lateRuns, boolean missed, boolean partial, String stale) {
    static final SloCell NONE = new SloCell(0, 0, 0, false, false, "");

    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm", Locale.ENGLISH);

    /** @param zone in which to say when the data was stale; null to leave that out */
    static SloCell of(Point.Minutes minutes, boolean missed, @Nullable ZoneId zone) {
        List<Point.Stale> stale = minutes.stale();
        return new SloCell(
                minutes.sampled(),
                minutes.good(),
                minutes.lateRuns(),
                missed,
                minutes.partial(),
                stale == null || zone == null ? "" : inWords(stale, zone));
    }

    private static String inWords(List<Point.Stale> stale, ZoneId zone) {
        LongFunction<String> clock =
                second -> CLOCK.format(Instant.ofEpochSecond(second).atZone(zone));
        return stale.stream()
                .map(each -> clock.apply(each.from()) + " to " + clock.apply(each.to()))
                .collect(Collectors.joining(
                        ", ",
                        stale.size() < Point.MOST_STRETCHES ? ". Stale from " : ". Stale longest from ",
                        " " + Words.zone(zone)));
    }

    SloCell plus(SloCell other) {
        return new SloCell(
                sampled + other.sampled,
                good + other.good,
                lateRuns + other.lateRuns,
                missed || other.missed,
                partial || other.partial,
                "");
    }

    public double share() {
        return sampled == 0 ? 1 : (double) good / sampled;
    }

    /** Its class in the style sheet. */
    public String look() {
        if (sampled == 0 || missed) {
            return missed ? "missed" : "none";
        }
        return good == sampled ? "perfect" : "met";
    }

    public String words() {
        return sampled == 0
                ? "no data"
                : (missed ? "missed, " : "") + Show.percent(share()) + " fresh, " + Words.count(lateRuns, "late run")
                        + (partial ? ", over the part of the day that was judged" : "") + stale;
    }
}
