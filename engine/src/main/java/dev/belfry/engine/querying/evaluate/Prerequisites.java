package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Prerequisite;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.text.Variables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tests the {@code needs} of one source's monitors, each need once. */
public final class Prerequisites {
    private static final int MOST_ROWS = 100_000;
    private static final int NAMED = 8;

    /** @param refusal the database's words, if the need's query failed */
    public record Unmet(
            String what, List<Monitor> monitors, @Nullable String refusal, String fix) {
        public String message() {
            List<String> names = monitors.stream().map(Monitor::name).distinct().toList();
            return "%s on %s %s %s%s. To meet that: %s"
                    .formatted(
                            Words.listed(names, NAMED),
                            monitors.get(0).source(),
                            names.size() == 1 ? "needs" : "need",
                            what,
                            refusal == null ? "" : " (" + refusal + ")",
                            fix);
        }
    }

    private Prerequisites() {}

    /** Each need, with the monitors that have it. */
    public static Map<Prerequisite, List<Monitor>> of(Collection<Monitor> monitors) {
        Map<Prerequisite, List<Monitor>> needs = new LinkedHashMap<>();
        for (Monitor monitor : monitors) {
            monitor.needs()
                    .forEach(need -> needs.computeIfAbsent(need, unused -> new ArrayList<>())
                            .add(monitor));
        }
        return needs;
    }

    /** @throws SourceException if the source gives no answer, which says nothing of a need */
    public static List<Unmet> unmet(Source source, Collection<Monitor> monitors) {
        List<Unmet> unmet = new ArrayList<>();
        of(monitors).forEach((need, needing) -> {
            try {
                if (!isMet(source, need)) {
                    unmet.add(new Unmet(need.what(), needing, null, fix(source, need)));
                }
            } catch (SourceException e) {
                if (e.kind() != SourceException.Kind.STATEMENT) {
                    throw e;
                }
                unmet.add(new Unmet(need.what(), needing, e.getMessage(), fix(source, need)));
            }
        });
        return unmet;
    }

    private static boolean isMet(Source source, Prerequisite need) {
        AtomicBoolean met = new AtomicBoolean();
        source.query(need.query(), MOST_ROWS, row -> {
            if (need.has().entrySet().stream().allMatch(column -> has(row, column.getKey(), column.getValue()))) {
                met.set(true);
            }
        });
        return met.get();
    }

    private static boolean has(ResultRow row, String column, List<String> values) {
        return IntStream.range(0, row.columns().size())
                .filter(i -> row.columns().get(i).name().equalsIgnoreCase(column))
                .anyMatch(i -> values.stream().anyMatch(value -> value.equalsIgnoreCase(row.text(i))));
    }

    private static String fix(Source source, Prerequisite need) {
        return Variables.fill(
                need.fix(),
                name -> name.equals("role") && source.dialect().syntax() == Syntax.SNOWFLAKE ? role(source) : null);
    }

    private static String role(Source source) {
        AtomicReference<@Nullable String> role = new AtomicReference<>();
        source.query("SELECT CURRENT_ROLE()", 1, row -> role.set(row.text(0)));
        String name = Objects.requireNonNullElse(role.get(), "PUBLIC");
        return name.matches("[A-Z_][A-Z0-9_$]*") ? name : Syntax.SNOWFLAKE.quote(name);
    }
}
