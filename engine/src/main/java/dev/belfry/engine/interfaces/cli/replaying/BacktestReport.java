package dev.belfry.engine.interfaces.cli.replaying;

import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.engine.alerting.replay.Outcome.Firing;
import dev.belfry.engine.alerting.replay.Outcome.Messages;
import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A backtest for people, as text or as Markdown.
 *
 * @param before the outcome of the rules to compare with, if any
 */
record BacktestReport(
        Terminal terminal,
        boolean markdown,
        Outcome outcome,
        @Nullable Outcome before) {
    private static final int MOST_INCIDENTS = 50;
    private static final int MOST_CHARTS = 10;
    /** Among more monitors, the charts of quiet ones would push the incidents off the screen. */
    private static final int MOST_QUIET_CHARTS = 3;

    private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|~&#@$]|(?<=www)\\.|:(?=//)");

    /** @param incomplete some evaluations failed, so pages may be missing */
    void print(boolean incomplete) {
        table(incidents(), "OPENED", "CLOSED", "LASTED", "SEVERITY", "MONITOR", "SOURCE", "KEY", "WHY");
        if (outcome.incidents().size() > MOST_INCIDENTS) {
            paragraph("... and " + (outcome.incidents().size() - MOST_INCIDENTS) + " more; --json lists them all.");
        }
        if (!markdown) {
            charts();
        }
        table(monitors(), "MONITOR", "INCIDENTS", "PAGES", "TIME FIRING");
        table(destinations(), "DESTINATION", "PAGES", "OTHER NOTIFICATIONS");
        String headline = Words.plainCount(outcome.pages(), "page")
                + (before == null
                        ? ""
                        : before.pages() == outcome.pages() ? ", as before," : " instead of " + before.pages())
                + " from " + outcome.from() + " to " + outcome.to()
                + (incomplete ? ". Incomplete: some evaluations failed" : "");
        terminal.print(markdown ? "**" + headline + "**" : headline);
    }

    private List<List<String>> incidents() {
        return outcome.incidents().stream().limit(MOST_INCIDENTS).map(this::row).toList();
    }

    private List<String> row(Firing incident) {
        return List.of(
                incident.opened().toString(),
                Objects.toString(incident.closed(), "still open"),
                Durations.format(Duration.between(incident.opened(), outcome.endOf(incident))),
                incident.severity().toString(),
                incident.monitor(),
                incident.source(),
                incident.key().toString(),
                incident.message());
    }

    private void charts() {
        outcome.monitors().stream()
                .map(outcome.parts())
                .filter(own -> !own.incidents().isEmpty() || outcome.monitors().size() <= MOST_QUIET_CHARTS)
                .sorted(Comparator.comparing(own -> -own.incidents().size()))
                .limit(MOST_CHARTS)
                .map(Sparkline::lines)
                .filter(lines -> !lines.isEmpty())
                .forEach(lines -> paragraph(lines.toArray(String[]::new)));
    }

    private List<List<String>> monitors() {
        List<Function<String, Outcome>> parts = sides().map(Outcome::parts).toList();
        return sides().flatMap(side -> side.monitors().stream())
                .distinct()
                .map(name -> {
                    List<Outcome> own =
                            parts.stream().map(side -> side.apply(name)).toList();
                    return List.of(
                            name,
                            compared(own, side -> side.incidents().size()),
                            compared(own, Outcome::pages),
                            compared(own, side -> Durations.format(side.timeFiring())));
                })
                .toList();
    }

    private List<List<String>> destinations() {
        List<Map<Recipient, List<Messages>>> sent = sides().map(side -> Lists.grouped(side.messages(), Messages::to))
                .toList();
        return sent.stream()
                .flatMap(side -> side.keySet().stream())
                .distinct()
                .map(to -> {
                    List<List<Messages>> own = sent.stream()
                            .map(side -> side.getOrDefault(to, List.of()))
                            .toList();
                    return List.of(
                            to.toString(),
                            compared(own, side -> total(side, Messages::pages)),
                            compared(own, side -> total(side, Messages::others)));
                })
                .toList();
    }

    private static long total(List<Messages> messages, ToLongFunction<Messages> count) {
        return messages.stream().mapToLong(count).sum();
    }

    private Stream<Outcome> sides() {
        return Stream.concat(Stream.of(outcome), Stream.ofNullable(before));
    }

    private static <T> String compared(List<T> sides, Function<T, Object> figure) {
        return sides.stream().map(figure).distinct().map(Object::toString).collect(Collectors.joining(" instead of "));
    }

    private void table(List<List<String>> rows, String... headings) {
        if (rows.isEmpty()) {
            return;
        }
        if (markdown) {
            terminal.print(markdownRow(Stream.of(headings)
                    .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))));
            terminal.print("|---".repeat(headings.length) + "|");
            rows.forEach(row -> terminal.print(markdownRow(row.stream())));
        } else {
            AlignedTable table = new AlignedTable(headings);
            rows.forEach(row -> table.row(row.toArray()));
            terminal.print(table);
        }
        terminal.print("");
    }

    private static String markdownRow(Stream<String> cells) {
        return cells.map(cell -> MARKUP.matcher(cell).replaceAll("\\\\$0"))
                .collect(Collectors.joining(" | ", "| ", " |"));
    }

    private void paragraph(String... lines) {
        Stream.of(lines).forEach(terminal::print);
        terminal.print("");
    }
}
