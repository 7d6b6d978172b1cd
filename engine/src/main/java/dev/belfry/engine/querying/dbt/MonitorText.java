package dev.belfry.engine.querying.dbt;

import dev.belfry.engine.querying.suggest.Yaml;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.sql.AuthorSql;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.text.Variables;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One monitor as YAML. Each method that takes SQL checks it as {@code belfry check} will, and throws an
 * {@link IllegalArgumentException} with the reason why it cannot stand in a rule.
 */
final class MonitorText {
    private static final Pattern CONVERTS_ZONE = Pattern.compile("(?i)time ?zone|to_utc|convert_tz");

    private final Syntax syntax;
    private final Map<String, String> which = new LinkedHashMap<>();
    private final Map<String, String> what = new LinkedHashMap<>();
    private final Map<String, String> others = new LinkedHashMap<>();

    MonitorText(Syntax syntax) {
        this.syntax = syntax;
    }

    MonitorText table(String name) {
        Names.table(syntax, withoutVariables(name));
        which.put("table", Yaml.scalar(name));
        return this;
    }

    MonitorText query(String sql) {
        AuthorSql.query(syntax, withoutVariables(sql));
        which.put("query", Yaml.block(sql));
        return this;
    }

    /** An expression under {@code which}. Null leaves the key out. */
    MonitorText which(String key, @Nullable String sql) {
        if (sql != null) {
            which.put(key, expression(sql));
        }
        return this;
    }

    /** Sets the zone of its {@code time}, unless its SQL converts the time, as dbt asks for. Null leaves the key out. */
    MonitorText zone(@Nullable ZoneId zone) {
        String time = which.get("time");
        if (zone != null
                && time != null
                && !CONVERTS_ZONE
                        .matcher(time + which.getOrDefault("query", ""))
                        .find()) {
            which.put("zone", Yaml.scalar(zone.getId()));
        }
        return this;
    }

    MonitorText by(List<String> columns) {
        if (columns.stream().anyMatch(column -> Names.label(column).isEmpty())) {
            throw new IllegalArgumentException("it groups by an expression");
        }
        if (!columns.isEmpty()) {
            which.put("by", Yaml.list(columns));
        }
        return this;
    }

    /** dbt judges only the groups that have rows now. */
    MonitorText byPresent(List<String> columns) {
        by(columns);
        if (!columns.isEmpty()) {
            which.put("forget_after", "0s");
        }
        return this;
    }

    MonitorText what(String criterion, String sql) {
        what.put(criterion, expression(sql));
        return this;
    }

    /** Sets a limit under {@code what}, and with it the monitor's severity. */
    MonitorText limit(String key, Map<Severity, String> limits) {
        what.put(
                key,
                limits.size() == 1
                        ? limits.values().iterator().next()
                        : limits.entrySet().stream()
                                .sorted(Map.Entry.comparingByKey())
                                .map(limit -> limit.getKey() + ": " + limit.getValue())
                                .collect(Collectors.joining(", ", "{", "}")));
        return severity(Collections.max(limits.keySet()));
    }

    MonitorText severity(Severity severity) {
        return severity == Severity.CRITICAL ? this : set("severity", severity.toString());
    }

    /** @param template Belfry's own words, with a {@code %s} for each name from the manifest */
    MonitorText summary(String template, String... names) {
        return set(
                "summary",
                template.formatted(
                        List.of(names).stream().map(MonitorText::literal).toArray()));
    }

    /** Text from the manifest. Null leaves the key out. */
    MonitorText words(String key, @Nullable String text) {
        return text == null ? this : set(key, literal(text));
    }

    MonitorText set(String key, String text) {
        others.put(key, Yaml.scalar(text));
        return this;
    }

    String yaml(String name) {
        List<String> lines = new ArrayList<>(List.of("which:" + block(which), "what:" + block(what)));
        others.forEach((key, value) -> lines.add(key + ": " + value));
        return "  - name: " + Yaml.scalar(name) + "\n"
                + String.join("\n", lines).indent(4);
    }

    private static String block(Map<String, String> entries) {
        return entries.entrySet().stream()
                .map(entry -> "\n"
                        + (entry.getKey() + ": " + entry.getValue()).indent(2).stripTrailing())
                .collect(Collectors.joining());
    }

    private String expression(String sql) {
        AuthorSql.fragment(syntax, withoutVariables(sql));
        return Yaml.block(sql);
    }

    private static String withoutVariables(String sql) {
        Variables.in(sql).stream().findFirst().ifPresent(use -> {
            throw new IllegalArgumentException("Belfry would take its " + use.typed() + " for a variable");
        });
        return sql;
    }

    /** On one line, and with a space in whatever Belfry would take for a variable. */
    private static String literal(String text) {
        return text.strip().replaceAll("\\s+", " ").replace("${", "$ {");
    }
}
