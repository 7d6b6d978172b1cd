package dev.belfry.engine.querying.plan.sql;

import dev.belfry.engine.support.Caches;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.SqlVariables;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What can be told from a monitor's SQL without asking the database.
 *
 * @param keys the expressions of {@code by}
 * @param time the expression of {@code time}, in parentheses unless it is a plain name
 * @param matching {@code where}, and a predicate's condition
 * @param timeVariables which of {@code now}, {@code window_start} and {@code window_end} its query uses
 * @param readsClock whether it gives other results for the same rows at another time
 * @param steady whether a row counts the same for good, since nothing can read a clock or another table
 */
public record MonitorSql(
        List<String> keyNames,
        List<String> keys,
        @Nullable String time,
        Filter where,
        Filter matching,
        Set<String> timeVariables,
        boolean readsClock,
        boolean steady) {
    private static final Pattern PLAIN_NAME = Pattern.compile("\"[^\"]*+\"|`[^`]*+`|\\w++");
    private static final Map<Monitor, MonitorSql> PARSED = Caches.whileKeyLives();

    public static MonitorSql of(Monitor monitor, Syntax syntax) {
        return PARSED.computeIfAbsent(monitor, unused -> parse(monitor, syntax));
    }

    private static MonitorSql parse(Monitor monitor, Syntax syntax) {
        Which which = monitor.which();
        String time = which.time();
        String condition = monitor.what().condition();
        String query = which.from() instanceof Which.Query ? which.from().sql() : null;
        List<String> keys = which.by().stream().map(Named::sql).toList();
        Filter where = Filter.of(syntax, which.where(), null);
        Filter matching = condition == null ? where : Filter.of(syntax, which.where(), condition);
        Set<String> variables = query == null ? Set.of() : SqlVariables.timesIn(syntax, query);
        List<String> pieces = new ArrayList<>(keys);
        Stream.of(which.where(), time, condition, monitor.what().measure())
                .filter(Objects::nonNull)
                .forEach(pieces::add);
        boolean readsClock = variables.contains(SqlVariables.NOW)
                || Stream.concat(Stream.ofNullable(query), pieces.stream())
                        .anyMatch(sql -> SqlClock.isRead(Tokens.of(syntax, sql)));
        boolean steady =
                (query == null ? which.from() instanceof Which.Table : SqlClock.isSteady(Tokens.of(syntax, query)))
                        && pieces.stream()
                                .map(sql -> Tokens.of(syntax, sql))
                                .allMatch(code -> Filter.isSteady(code) && BuiltInFunctions.areAllThatIsCalled(code));
        return new MonitorSql(
                List.copyOf(which.keyNames()),
                keys,
                time == null || PLAIN_NAME.matcher(time).matches() ? time : "(" + time + ")",
                where,
                matching,
                variables,
                readsClock,
                steady);
    }
}
