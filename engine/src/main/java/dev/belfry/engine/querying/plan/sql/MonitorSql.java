package dev.belfry.engine.querying.plan.sql;

import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.support.Caches;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.SqlVariables;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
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
 * @param steady whether a row is selected and grouped the same way for good, since no clock or other table is read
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

    public static MonitorSql of(Monitor monitor, Dialect dialect) {
        return PARSED.computeIfAbsent(monitor, unused -> parse(monitor, dialect));
    }

    private static MonitorSql parse(Monitor monitor, Dialect dialect) {
        Syntax syntax = dialect.syntax();
        Which which = monitor.which();
        String time = which.time();
        String condition = monitor.what().condition();
        String query = which.from() instanceof Which.Query ? which.from().sql() : null;
        List<String> keys = which.by().stream().map(Named::sql).toList();
        Filter where = Filter.of(syntax, which.where(), null);
        Filter matching = condition == null ? where : Filter.of(syntax, which.where(), condition);
        Set<String> variables = query == null ? Set.of() : SqlVariables.timesIn(syntax, query);
        Stream<String> pieces = Stream.concat(
                keys.stream(),
                Stream.of(query, which.where(), time, condition, monitor.what().measure())
                        .filter(Objects::nonNull));
        return new MonitorSql(
                List.copyOf(which.keyNames()),
                keys,
                time == null || PLAIN_NAME.matcher(time).matches() ? time : "(" + time + ")",
                where,
                matching,
                variables,
                variables.contains(SqlVariables.NOW) || pieces.anyMatch(sql -> SqlClock.isRead(sql, dialect)),
                matching.steady()
                        && keys.stream()
                                .allMatch(key -> Filter.of(syntax, key, null).steady())
                        && (query == null
                                ? which.from() instanceof Which.Table
                                : Tokens.of(syntax, query).isSteady()));
    }
}
