package dev.belfry.engine.querying.suggest;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The rule file, as it is written. Values are YAML already. */
final class RuleText {
    static final String ADVICE = " Keep what matters, choose who is told, and try it with belfry backtest.";

    private static final int LONGEST_NAME = 60;

    private final String prefix;
    private final Set<String> names = new HashSet<>();
    private final StringBuilder monitors = new StringBuilder();

    RuleText(String table) {
        this.prefix = table.substring(table.lastIndexOf('.') + 1);
    }

    /** Begins a monitor, under a comment on what was seen. */
    RuleText monitor(String name, String seen) {
        monitors.append(isEmpty() ? "" : "\n").append(Yaml.comment(seen).indent(2));
        monitors.append("  - name: ").append(unique(prefix + "-" + name)).append('\n');
        return this;
    }

    RuleText key(String key, String value) {
        monitors.append((key + ": " + value).indent(4));
        return this;
    }

    RuleText what(String... entries) {
        return map("what", List.of(entries));
    }

    /** Uses a pack, with these parameters. */
    RuleText use(String pack, List<String> with) {
        return key("use", pack).map("with", with);
    }

    RuleText hourlyWarning() {
        return key("every", "1h").key("severity", "warning");
    }

    /** A map without entries is left out. */
    RuleText map(String key, List<String> entries) {
        if (!entries.isEmpty()) {
            monitors.append(block(key, entries).indent(4));
        }
        return this;
    }

    boolean isEmpty() {
        return monitors.isEmpty();
    }

    String file(String header, List<String> which, String who) {
        String defaults = block("defaults", List.of(block("which", which).strip(), "who: " + Yaml.list(List.of(who))));
        return Yaml.comment(header) + "\n" + defaults + "\nmonitors:\n" + monitors;
    }

    private static String block(String key, List<String> entries) {
        return key + ":\n" + String.join("\n", entries).indent(2);
    }

    private String unique(String wanted) {
        String slug =
                wanted.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
        String base = slug.substring(0, Math.min(slug.length(), LONGEST_NAME));
        String name = base;
        for (int i = 2; !names.add(name); i++) {
            name = base + "-" + i;
        }
        return Yaml.scalar(name);
    }
}
