package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.store.history.AuditEntry;
import dev.belfry.engine.querying.watch.TableCoverage;
import dev.belfry.rules.model.Disabled;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The search of every list: words that must all occur, in any letter case. {@code NAME=VALUE} must occur whole, so that
 * acme is not acme2.
 */
public final class Search {
    private static final int MOST_WORDS = 10;
    private static final Pattern SPACES = Pattern.compile("\\s+");

    /** The comma between two parts of a key, as opposed to one within a value. */
    private static final Pattern BEFORE_NAME = Pattern.compile(",(?= [^\\s=]+=)");

    private final List<String> words;

    public Search(String typed) {
        this.words = SPACES.splitAsStream(typed.strip().toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .limit(MOST_WORDS)
                .toList();
    }

    public boolean isEmpty() {
        return words.isEmpty();
    }

    public boolean matches(OpenAlert open) {
        Alert alert = open.alert();
        return holds(() -> text(alert.monitor(), alert.fullKey(), open.wording().labels())
                + pair("owner", open.owner())
                + pair("severity", alert.severity())
                + pair("team", open.team()));
    }

    public boolean matches(Monitor monitor) {
        return holds(() ->
                text(monitor.id(), monitor.id().instance(), monitor.wording().labels())
                        + pair("owner", monitor.wording().owner())
                        + pair("table", monitor.which().from().sql().replace("\"", ""))
                        + pair("team", monitor.origin().team()));
    }

    public boolean matches(Disabled monitor) {
        return holds(() -> pair("monitor", monitor.name())
                + pair("team", monitor.origin().team())
                + " disabled " + monitor.origin().file());
    }

    public boolean matches(TableCoverage table) {
        return holds(() -> pair("source", table.source())
                + pair("table", table.table())
                + pair("state", table.state())
                + pairs("monitor", table.monitors()));
    }

    boolean matches(AuditEntry entry) {
        return holds(() -> pair("who", entry.who())
                + pair("via", entry.via())
                + pairs("team", entry.teams())
                + " " + entry.action() + " "
                + apart(entry.subject().replace('[', ' ').replace(']', ' ')));
    }

    /** @param label a key and then its source, such as {@code tenant=acme, job=load db} */
    boolean matchesKey(String label) {
        int source = label.lastIndexOf(' ') + 1;
        return holds(() -> apart(label.substring(0, source)) + "source=" + label.substring(source));
    }

    /** The instances that a search among their keys asks for. A word that fits none is about a value of {@code by}. */
    public List<Monitor> narrow(List<Monitor> instances) {
        List<Monitor> kept = instances;
        for (String word : words) {
            var search = new Search(word);
            List<Monitor> fitting = kept.stream()
                    .filter(monitor -> search.matchesKey(monitor.id().instance() + " " + monitor.source()))
                    .toList();
            kept = fitting.isEmpty() ? kept : fitting;
        }
        return kept;
    }

    private boolean holds(Supplier<String> text) {
        if (isEmpty()) {
            return true;
        }
        String lowerCase = text.get().toLowerCase(Locale.ROOT);
        return words.stream().allMatch(word -> isPair(word) ? holdsWhole(lowerCase, word) : lowerCase.contains(word));
    }

    private static boolean isPair(String word) {
        return word.indexOf('=') > 0 && word.indexOf('=') < word.length() - 1;
    }

    private static boolean holdsWhole(String text, String word) {
        for (int at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
            if (isEdge(text, at - 1) && isEdge(text, at + word.length())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isEdge(String text, int place) {
        return place < 0 || place == text.length() || Character.isWhitespace(text.charAt(place));
    }

    private static String apart(String keyInWords) {
        return BEFORE_NAME.matcher(keyInWords).replaceAll("");
    }

    private static String text(MonitorId monitor, Key key, Map<String, String> labels) {
        var text = new StringBuilder(pair("monitor", monitor.name())).append(pair("source", monitor.source()));
        for (int i = 0; i < key.names().size(); i++) {
            text.append(pair(key.names().get(i), String.valueOf(key.values().get(i))));
        }
        labels.forEach((name, value) -> text.append(pair(name, value)));
        return text.toString();
    }

    private static String pairs(String name, Collection<String> values) {
        return values.stream().map(value -> pair(name, value)).collect(Collectors.joining());
    }

    private static String pair(String name, @Nullable Object value) {
        return value == null ? "" : " " + name + "=" + value;
    }
}
