package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.daemon.view.OpenAlert;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Wording;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Words that must all occur, in any letter case. {@code NAME=VALUE} must occur whole, so that acme is not acme2. */
public final class Search {
    private static final int MOST_WORDS = 10;

    private final List<String> words;

    public Search(String typed) {
        this.words = Pattern.compile("\\s+")
                .splitAsStream(typed.strip().toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .limit(MOST_WORDS)
                .toList();
    }

    boolean matches(Supplier<String> text) {
        if (words.isEmpty()) {
            return true;
        }
        String lowerCase = text.get().toLowerCase(Locale.ROOT);
        return words.stream().allMatch(word -> isPair(word) ? holdsWhole(lowerCase, word) : lowerCase.contains(word));
    }

    boolean matches(OpenAlert open) {
        Alert alert = open.alert();
        return matches(() -> text(
                        alert.monitor(),
                        alert.fullKey(),
                        open.owner(),
                        open.wording().labels())
                .append(" severity=")
                .append(alert.severity())
                .append(team(open.team()))
                .toString());
    }

    boolean matches(Monitor monitor) {
        Wording wording = monitor.wording();
        return matches(() -> text(monitor.id(), monitor.id().instance(), wording.owner(), wording.labels())
                .append(" table=")
                .append(monitor.which().from().sql().replace("\"", ""))
                .append(team(monitor.origin().team()))
                .toString());
    }

    /** @param label a stored key and then its source, such as {@code tenant=acme, job=load db} */
    public boolean matchesKey(String label) {
        return matches(() -> {
            int source = label.lastIndexOf(' ') + 1;
            return label.substring(0, source).replace(", ", " ") + "source=" + label.substring(source);
        });
    }

    private static String team(@Nullable String team) {
        return team == null ? "" : " team=" + team;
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

    private static StringBuilder text(MonitorId monitor, Key key, @Nullable String owner, Map<String, String> labels) {
        var text = new StringBuilder(128)
                .append("monitor=")
                .append(monitor.name())
                .append(" source=")
                .append(monitor.source());
        for (int i = 0; i < key.names().size(); i++) {
            text.append(' ')
                    .append(key.names().get(i))
                    .append('=')
                    .append(key.values().get(i));
        }
        labels.forEach(
                (name, value) -> text.append(' ').append(name).append('=').append(value));
        return owner == null ? text : text.append(" owner=").append(owner);
    }
}
