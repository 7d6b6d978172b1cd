package dev.belfry.engine.querying.plan.sql;

import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.rules.sql.Tokens;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where SQL reads the database's clock, as in {@code now()}, and puts a given instant there. Sessions are in UTC. */
public final class SqlClock {
    private static final Pattern WITHOUT_PARENTHESES =
            Pattern.compile("current_(timestamp|date|time)|localtime(stamp)?|utc_(timestamp|date|time)");
    private static final Set<String> TIME_TYPES = Set.of("timestamptz", "timestamp", "date");

    /** What a function of the clock gives. */
    private enum Result {
        INSTANT(
                "now|current_timestamp|getdate|systimestamp|get_current_timestamp|(clock|statement|transaction)_timestamp"),
        DATE_AND_TIME("localtimestamp|current_localtimestamp|current_datetime|sysdate|utc_timestamp|getutcdate"),
        DATE("current_date|curdate|today|utc_date"),
        TIME("current_time|localtime|curtime|utc_time"),
        EPOCH_SECONDS("unix_timestamp");

        private final Pattern functions;

        Result(String functions) {
            this.functions = Pattern.compile(functions);
        }

        String literal(Instant at, Dialect dialect) {
            LocalDateTime clock = LocalDateTime.ofInstant(at, ZoneOffset.UTC);
            return switch (this) {
                case INSTANT -> dialect.literal(at);
                case DATE_AND_TIME -> dialect.literal(clock);
                case DATE -> dialect.literal(clock.toLocalDate());
                case TIME -> "CAST(" + dialect.literal(clock) + " AS TIME)";
                case EPOCH_SECONDS -> dialect.literal(at.getEpochSecond());
            };
        }
    }

    /** The SQL to put in place of the tokens before {@code end}. */
    private record Replacement(int end, String sql) {}

    private SqlClock() {}

    public static boolean isRead(String sql, Dialect dialect) {
        return !pinned(sql, Instant.EPOCH, dialect).equals(sql);
    }

    /** The SQL as if the database's clock showed this instant. */
    public static String pinned(String sql, Instant at, Dialect dialect) {
        Tokens code = Tokens.of(dialect.syntax(), sql);
        StringBuilder pinned = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < code.size(); i++) {
            Replacement replacement = i < copied ? null : replacement(code, i, at, dialect);
            if (replacement != null) {
                pinned.append(code.text(copied, i)).append(replacement.sql()).append(' ');
                copied = replacement.end();
            }
        }
        return copied == 0 ? sql : pinned + code.text(copied, code.size());
    }

    private static @Nullable Replacement replacement(Tokens code, int i, Instant at, Dialect dialect) {
        String name = code.lower(i);
        if (name.equals("'now'") || name.equals("'today'")) {
            boolean isTime = TIME_TYPES.contains(code.lower(i - 1))
                    || (code.is(i + 1, ":") && TIME_TYPES.contains(code.lower(i + 3)))
                    || (code.is(i + 1, "as") && TIME_TYPES.contains(code.lower(i + 2)));
            Instant time = name.equals("'now'") ? at : at.truncatedTo(ChronoUnit.DAYS);
            return isTime ? new Replacement(i + 1, "'" + time + "'") : null;
        }
        boolean called = code.is(i + 1, "(");
        if (code.is(i - 1, ".") || !(called || WITHOUT_PARENTHESES.matcher(name).matches())) {
            return null;
        }
        int end = called ? code.closing(i + 1) + 1 : i + 1;
        // A number in the parentheses is only a precision.
        if (called && end > i + 3 && !code.isDigits(i + 2)) {
            return withArgument(code, i, at, dialect);
        }
        return Stream.of(Result.values())
                .filter(result -> result.functions.matcher(name).matches())
                .findFirst()
                .map(result -> new Replacement(end, "(" + result.literal(at, dialect) + ")"))
                .orElse(null);
    }

    /** BigQuery's {@code current_date(zone)} and PostgreSQL's {@code age(time)} have twins that take the instant first. */
    private static @Nullable Replacement withArgument(Tokens code, int i, Instant at, Dialect dialect) {
        String name = code.lower(i);
        if (name.matches("current_(date|datetime|time)")) {
            return new Replacement(i + 2, name.substring("current_".length()) + "(" + dialect.literal(at) + ",");
        }
        return name.equals("age") && !hasComma(code.slice(i + 2, code.closing(i + 1)))
                ? new Replacement(i + 2, "age(" + dialect.literal(at.truncatedTo(ChronoUnit.DAYS)) + ",")
                : null;
    }

    private static boolean hasComma(Tokens arguments) {
        return IntStream.iterate(0, i -> i < arguments.size(), i -> arguments.is(i, "(") ? arguments.closing(i) : i + 1)
                .anyMatch(i -> arguments.is(i, ","));
    }
}
