package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.Ancestors;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Names;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the editor starts with.
 *
 * @param file the one in force that it would replace; empty for a new one
 * @param line where the monitor begins
 * @param only the monitor to backtest, or empty for all
 * @param team whose rights the rules are tried with; empty for the operator's
 * @param teams the choices for that
 */
public record EditorPage(String yaml, String file, int line, String only, String team, List<String> teams) {

    public static final int MOST_CHARACTERS = 100_000;

    /** From a key at the top of a file up to the next. */
    private static final Pattern SHARED_SECTIONS = Pattern.compile("(?ms)^(defaults|templates)\\s*:.*?(?=^\\w|\\z)");

    /** A monitor comes with its file, for the defaults and templates there, unless that is long. */
    public static EditorPage of(Views views, String name) {
        List<Monitor> named = views.monitors().named(name);
        Visibility visible = views.visibility();
        List<String> teams = Stream.concat(
                        visible.caller().seesAll() ? Stream.of("") : Stream.empty(),
                        visible.teams().stream().map(Team::name))
                .toList();
        if (named.isEmpty()) {
            return new EditorPage(
                    sample(views), "", 1, "", teams.stream().findFirst().orElse(""), teams);
        }
        Origin origin = named.get(0).origin();
        String text = views.ruleFile(origin.file()).orElse("");
        boolean whole = !text.isEmpty() && text.length() < MOST_CHARACTERS * 0.9;
        return new EditorPage(
                whole ? text : excerpt(views, named, text),
                origin.file(),
                whole ? origin.line() : 2,
                name,
                Objects.requireNonNullElse(origin.team(), ""),
                List.of());
    }

    /** The monitor, and what it needs of its file. */
    private static String excerpt(Views views, List<Monitor> named, String text) {
        String file = named.get(0).origin().file();
        Stream<String> monitors = Stream.concat(named.stream(), Ancestors.in(views.monitors(), named).stream())
                .map(Monitor::origin)
                .filter(origin -> origin.file().equals(file))
                .distinct()
                .map(origin -> origin.yaml().indent(2));
        return Stream.concat(monitors, SHARED_SECTIONS.matcher(text).results().map(MatchResult::group))
                .collect(Collectors.joining("", "monitors:\n", ""));
    }

    /** On a table that is known to exist, if there is one. */
    private static String sample(Views views) {
        Visibility visible = views.visibility();
        Optional<Monitor> like = views.monitors().all().stream()
                .filter(monitor -> monitor.which().from() instanceof Which.Table
                        && monitor.which().time() != null)
                .findFirst();
        return """
                monitors:
                  - name: too-few-rows
                    which:
                      source: %s
                      table: %s
                      time: %s
                    what:
                      measure: count(*)
                      window: 1h
                      below: 60
                    every: 1h
                    who: [%s]
                """.formatted(
                like.map(Monitor::source)
                        .or(() -> visible.sources().stream().findFirst())
                        .orElse("my-source"),
                like.map(monitor -> Names.shown(monitor.which().from().sql())).orElse("my_table"),
                like.map(monitor -> monitor.which().time()).map(Names::shown).orElse("created_at"),
                visible.teams().stream()
                        .filter(team -> !visible.caller().seesAll())
                        .findFirst()
                        .map(Team::who)
                        .flatMap(who -> who.everyone().findFirst())
                        .map(recipient -> "\"" + recipient + "\"")
                        .or(() -> visible.destinations().stream().findFirst())
                        .orElse("my-destination"));
    }
}
