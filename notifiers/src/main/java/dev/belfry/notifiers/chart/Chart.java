package dev.belfry.notifiers.chart;

import dev.belfry.notifiers.text.Text;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The recent values of one alert, and those that would have been fine.
 *
 * @param title what the values are of
 * @param points oldest first; at least two
 */
public record Chart(String title, Unit unit, ZoneId zone, List<Point> points) {

    public enum Unit {
        NUMBER,
        SECONDS
    }

    /** A side that has no limit is null. */
    public record Point(
            Instant at,
            double value,
            @Nullable Double low,
            @Nullable Double high,
            boolean breach) {}

    /** The picture holds only figures, so this says what they are. */
    public String caption() {
        boolean limited = points.stream().anyMatch(point -> point.low() != null || point.high() != null);
        return Text.line(title, 200) + ". " + (limited ? "Values in the green area are fine. " : "") + "Times are in "
                + (zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId()) + ".";
    }

    public byte[] png() {
        return new ChartPainter(this).paint().png();
    }
}
