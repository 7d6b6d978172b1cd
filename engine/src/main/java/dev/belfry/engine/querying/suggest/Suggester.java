package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.text.Globs;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** From a table's name to a rule file. */
public final class Suggester {
    /** The history with which a monitor that learns is proposed. */
    static final Duration TO_LEARN = Duration.ofDays(14);

    private static final Duration LONGEST_HISTORY = Duration.ofDays(90);

    /** Without {@code time} or {@code by}, they are guessed. {@code history} counts back from the newest row. */
    public record Request(String table, @Nullable String time, List<String> by, Duration history, Instant now) {}

    private Suggester() {}

    /** @throws IllegalArgumentException if the request or the table gives nothing to go by */
    public static String ruleFile(Config config, Source source, Request request) {
        if (request.history().compareTo(Duration.ofHours(1)) < 0
                || request.history().compareTo(LONGEST_HISTORY) > 0) {
            throw new IllegalArgumentException("--history must be from 1h to 90d");
        }
        String who = who(config, source.name());
        String table = Names.table(source.dialect().syntax(), request.table());
        List<NamedColumn> fields = NamedColumn.allOf(source, table, column -> true);
        List<String> which = new ArrayList<>(
                List.of("source: " + Yaml.scalar(source.name()), "table: " + Yaml.scalar(request.table())));
        RuleText text = new RuleText(request.table());
        if (request.time() == null
                && fields.stream().noneMatch(field -> field.kind().isTime())) {
            RecentRows.requireRows(source, table, request);
            List<NamedColumn> by = request.by().stream()
                    .map(name -> NamedColumn.named(name, fields))
                    .toList();
            String seen = "The daemon counts the rows once a day, and judges the count once it has a week of them.";
            text.monitor("volume", seen)
                    .map("which", NamedColumn.by(by))
                    .what(MeasureMonitors.LEARNED_VOLUME)
                    .hourlyWarning();
            String header = " has no timestamp or date column, so it has no history to set a limit by.";
            return text.file(request.table() + header, which, who);
        }
        RecentRows recent = RecentRows.find(source, table, fields, request);
        ColumnRoles roles = ColumnRoles.guess(recent, request.by());
        StatusColumn status = roles.status() == null ? null : StatusColumn.read(recent, roles.status());
        Cadence cadence = Cadence.read(recent, roles.keys(), request.by().isEmpty(), status);
        Hours hours = Hours.read(recent, roles, status);
        new FreshnessMonitors(recent, cadence, status).suggest(text);
        new MeasureMonitors(recent, hours, cadence).suggest(text, roles, status);
        if (text.isEmpty()) {
            throw new IllegalArgumentException("%s has too little history to set a limit by: %s since %s"
                    .formatted(request.table(), Words.count(hours.rows(), "row"), recent.start()));
        }
        Duration read = Duration.ofHours(
                Math.min(request.history().toHours(), hours.all().size()));
        String header = "Suggested from %s of %s, over the %s up to its newest row, at %s."
                .formatted(
                        Words.count(hours.rows(), "row"),
                        request.table(),
                        Durations.format(read),
                        recent.newest().truncatedTo(ChronoUnit.SECONDS));
        addTime(recent, which);
        return text.file(header + RuleText.ADVICE, which, who);
    }

    private static void addTime(RecentRows recent, List<String> which) {
        which.add("time: " + Yaml.scalar(recent.time().typed()));
        if (recent.time().kind() == Column.Kind.WALL_CLOCK) {
            which.add("zone: UTC # the column has no zone; change this if it holds local times");
        } else if (recent.time().kind() == Column.Kind.DATE) {
            boolean hasToday = recent.newest().plus(Duration.ofDays(1)).isAfter(recent.now());
            which.add("lag: " + (hasToday ? "1d" : "2d") + " # from the start of a date until all its rows are in");
        }
    }

    /** The quietest destination that the source may use, since an unreviewed rule should wake nobody. */
    public static String who(Config config, String source) {
        SourceConfig known = config.sources().get(source);
        List<String> allowed = known == null ? List.of("*") : known.allowedDestinations();
        return config.destinations().values().stream()
                .filter(destination -> Globs.anyMatches(allowed, destination.name()))
                .filter(destination -> !destination.needsAddress())
                .min(Comparator.comparing(DestinationConfig::type)
                        .thenComparing(one -> config.operators().contains(new Recipient(one.name(), null)))
                        .thenComparing(DestinationConfig::name))
                .map(DestinationConfig::name)
                .orElseThrow(() -> new IllegalArgumentException("rules on " + source
                        + " have nobody to tell; add a destination, such as \"team: {type: log}\""));
    }
}
