package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Search;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What every page knows: its address, who is looking, and when. Links are relative to the console's root, so it also
 * works under a proxy's path.
 */
public record Frame(String path, Map<String, List<String>> query, Viewer viewer, Instant now, ZoneId zone) {
    /** @param proof goes with every form; empty for someone who is not logged in */
    public record Viewer(String name, Caller caller, String proof) {
        public static final Viewer STRANGER = new Viewer("", new Caller(Caller.Role.MEMBER, "", null, Set.of()), "");

        public boolean mayAct() {
            return caller.mayAct();
        }

        /** Whether they have signed in, and yet see nothing. */
        public boolean isInNoTeam() {
            return caller.person() != null && !caller.mayAct();
        }

        public String teams() {
            return String.join(", ", caller.teams());
        }
    }

    public static final List<String> SPANS = List.of("15m", "6h", "1d", "7d", "30d", "90d");

    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("MMM d, HH:mm:ss", Locale.ENGLISH);

    /** From this page to the console's root. */
    public String root() {
        return "./"
                + "../".repeat((int)
                        Math.max(0, path.chars().filter(c -> c == '/').count() - 1));
    }

    /** Empty if it is not given. */
    public String param(String name) {
        return query.getOrDefault(name, List.of()).stream()
                .findFirst()
                .orElse("")
                .strip();
    }

    public Search search() {
        return new Search(param("q"));
    }

    /** A parameter that is a whole number above 0. */
    public long number(String name, long otherwise) {
        return param(name).matches("[1-9]\\d{0,14}") ? Long.parseLong(param(name)) : otherwise;
    }

    /** A parameter that is one of a few. */
    public String choice(String name, List<String> choices, String otherwise) {
        return choices.contains(param(name)) ? param(name) : otherwise;
    }

    public String here() {
        return with("page", param("page"));
    }

    /** This page from its start, with one parameter changed. An empty value leaves it out. */
    public String with(String name, String value) {
        Map<String, String> params = new TreeMap<>();
        query.keySet().forEach(each -> params.put(each, param(each)));
        params.remove("page");
        if (name.equals("span")) {
            params.remove("from");
            params.remove("to");
        }
        params.put(name, value);
        String joined = params.entrySet().stream()
                .filter(param -> !param.getValue().isEmpty())
                .map(param -> Words.inUrl(param.getKey()) + "=" + Words.inUrl(param.getValue()))
                .collect(Collectors.joining("&"));
        return "." + path + (joined.isEmpty() ? "" : "?" + joined);
    }

    /** "3h 10m" */
    public String since(Instant then) {
        Duration span = Duration.between(then, now).abs().truncatedTo(ChronoUnit.SECONDS);
        return Durations.format(span.toMinutes() > 0 ? span.truncatedTo(ChronoUnit.MINUTES) : span);
    }

    /** "3h 10m ago", "in 5m" */
    public String relative(Instant then) {
        if (Duration.between(then, now).abs().toSeconds() == 0) {
            return then.isAfter(now) ? "in a moment" : "just now";
        }
        return then.isAfter(now) ? "in " + since(then) : since(then) + " ago";
    }

    public String clock(Instant time) {
        return CLOCK.format(time.atZone(zone));
    }

    public String exact(Instant time) {
        return Words.time(time, zone);
    }

    public String zoneName() {
        return Words.zone(zone);
    }
}
