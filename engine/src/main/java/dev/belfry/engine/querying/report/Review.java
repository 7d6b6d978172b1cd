package dev.belfry.engine.querying.report;

import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.Notification.Table;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How on-call fared in a span of time.
 *
 * @param teams those with the most pages first, as are the monitors; empty unless a team has a monitor here
 * @param nights only those with a page, oldest first
 */
public record Review(
        Instant from, Instant to, Figures total, List<Group> teams, List<Group> monitors, List<Night> nights) {
    public static final LocalTime NIGHT_BEGINS = LocalTime.of(22, 0);
    public static final LocalTime NIGHT_ENDS = LocalTime.of(7, 0);

    public static final List<String> COLUMNS = List.of(
            "pages", "at night", "incidents", "acknowledged", "to acknowledge", "to resolve", "false alarms", "real");

    /** Makes reviews from the daemon's history. */
    public interface Maker {
        /** @param team null for everyone's monitors */
        Review make(@Nullable String team, Instant from, Instant to, ZoneId zone);
    }

    /**
     * @param pages triggers, counted once for each recipient
     * @param incidents the times that an alert fired, whether or not anyone was told
     * @param secondsToAcknowledge the median, from the first page; null if there is none, as with the next
     * @param secondsToResolve the median, from when it fired
     */
    public record Figures(
            long pages,
            long nightPages,
            long incidents,
            long acknowledged,
            @Nullable Long secondsToAcknowledge,
            @Nullable Long secondsToResolve,
            long falseAlarms,
            long real) {

        public List<String> cells() {
            return List.of(
                    Long.toString(pages),
                    Long.toString(nightPages),
                    Long.toString(incidents),
                    Long.toString(acknowledged),
                    span(secondsToAcknowledge),
                    span(secondsToResolve),
                    Long.toString(falseAlarms),
                    Long.toString(real));
        }

        public static String span(@Nullable Long seconds) {
            return seconds == null
                    ? "-"
                    : Durations.format(Duration.ofSeconds(seconds < 600 ? seconds : seconds / 60 * 60));
        }
    }

    /** A team or a monitor. */
    public record Group(String name, Figures figures) {}

    /**
     * @param evening the day on which the night began
     * @param noisiest the monitor with the most pages that night
     */
    public record Night(LocalDate evening, long pages, String noisiest) {}

    public static Review empty(Instant from, Instant to) {
        return new Review(from, to, new Figures(0, 0, 0, 0, null, null, 0, 0), List.of(), List.of(), List.of());
    }

    /** "41 pages, 12 of them at night, for 38 incidents" */
    public String finding() {
        if (total.pages() == 0) {
            return "nobody was paged"
                    + (total.incidents() == 0
                            ? ""
                            : ", though there " + (total.incidents() == 1 ? "was " : "were ")
                                    + Words.count(total.incidents(), "incident"));
        }
        return Words.count(total.pages(), "page") + ", " + (total.nightPages() == 0 ? "none" : total.nightPages())
                + " at night, for " + Words.count(total.incidents(), "incident");
    }

    /** Empty tables are left out. */
    public List<Table> tables() {
        List<List<@Nullable String>> nightRows = nights.stream()
                .map(night -> row(night.evening().toString(), List.of(Long.toString(night.pages()), night.noisiest())))
                .toList();
        return Stream.of(
                        table("Teams", "team", teams),
                        table("Monitors", "monitor", monitors),
                        new Table(
                                "Nights, from " + NIGHT_BEGINS + " to " + NIGHT_ENDS,
                                List.of("evening", "pages", "noisiest monitor"),
                                nightRows))
                .filter(table -> !table.rows().isEmpty())
                .toList();
    }

    private static Table table(String title, String first, List<Group> groups) {
        return new Table(
                title,
                Stream.concat(Stream.of(first), COLUMNS.stream()).toList(),
                groups.stream()
                        .map(group -> row(group.name(), group.figures().cells()))
                        .toList());
    }

    private static List<@Nullable String> row(String first, List<String> rest) {
        List<@Nullable String> row = new ArrayList<>(List.of(first));
        row.addAll(rest);
        return row;
    }
}
