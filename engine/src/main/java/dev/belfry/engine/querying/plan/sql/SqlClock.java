package dev.belfry.engine.querying.plan.sql;

import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.rules.sql.Token;
import dev.belfry.rules.sql.Tokens;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where SQL reads the database's clock, as in {@code now()}, and puts a given instant there. Sessions are in UTC. */
public final class SqlClock {
    private static final Pattern WITHOUT_PARENTHESES = Pattern.compile(
            "current_(timestamp|date|time)|localtime(stamp)?|utc_(timestamp|date|time)|sys(date|timestamp)");
    private static final Pattern RANDOM = Pattern.compile("rand|random|uniform|\\w*uuid\\w*");
    private static final Map<String, Integer> DAYS_AHEAD = Map.of("'yesterday'", -1, "'today'", 0, "'tomorrow'", 1);
    private static final Set<String> TIME_TYPES = Set.of("timestamptz", "timestamp", "date");

    /** What a function of the clock gives. */
    private enum ClockValue {
        INSTANT(
                "now|current_timestamp|getdate|systimestamp|get_current_timestamp|(clock|statement|transaction)_timestamp"),
        DATE_AND_TIME("localtimestamp|current_localtimestamp|current_datetime|sysdate|utc_timestamp|getutcdate"),
        DATE("current_date|curdate|today|utc_date"),
        TIME("current_time|localtime|curtime|utc_time"),
        EPOCH_SECONDS("unix_timestamp");

        private final Pattern functions;

        ClockValue(String functions) {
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

    /**
     * One place where the clock is read.
     *
     * @param end the token after it
     * @param pinned the SQL that gives an instant in its place
     */
    private record ClockRead(int end, BiFunction<Instant, Dialect, String> pinned) {}

    private SqlClock() {}

    public static boolean isRead(Tokens code) {
        return IntStream.range(0, code.size()).anyMatch(i -> readAt(code, i) != null);
    }

    /** Whether the same rows always give the same result. A string such as 'today' may be read as a date, so it counts. */
    public static boolean isSteady(Tokens code) {
        return !isRead(code)
                && IntStream.range(0, code.size())
                        .noneMatch(i -> code.lower(i).contains("${")
                                || namesATime(code.lower(i))
                                || (code.is(i + 1, "(")
                                        && RANDOM.matcher(code.lower(i)).matches()));
    }

    /** The SQL as if the database's clock showed this instant. */
    public static String pinned(String sql, Instant at, Dialect dialect) {
        Tokens code = Tokens.of(dialect.syntax(), sql);
        StringBuilder pinned = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < code.size(); i++) {
            ClockRead read = i < copied ? null : readAt(code, i);
            if (read != null) {
                pinned.append(code.text(copied, i))
                        .append(read.pinned().apply(at, dialect))
                        .append(' ');
                copied = read.end();
            }
        }
        return copied == 0 ? sql : pinned + code.text(copied, code.size());
    }

    private static @Nullable ClockRead readAt(Tokens code, int i) {
        String name = code.lower(i);
        if (namesATime(name)) {
            return isCastToTime(code, i) ? new ClockRead(i + 1, (at, dialect) -> "'" + named(name, at) + "'") : null;
        }
        boolean called = code.is(i + 1, "(");
        if (code.get(i).kind() != Token.Kind.WORD
                || code.is(i - 1, ".")
                || !(called || WITHOUT_PARENTHESES.matcher(name).matches())) {
            return null;
        }
        // A number in the parentheses is only a precision.
        if (called && !code.is(i + 2, ")") && !code.isDigits(i + 2)) {
            return withArgument(code, i);
        }
        return Stream.of(ClockValue.values())
                .filter(value -> value.functions.matcher(name).matches())
                .findFirst()
                .map(value -> new ClockRead(
                        called ? code.closing(i + 1) + 1 : i + 1,
                        (at, dialect) -> "(" + value.literal(at, dialect) + ")"))
                .orElse(null);
    }

    /** BigQuery's {@code current_date(zone)} and PostgreSQL's {@code age(time)} have twins that take the instant first. */
    private static @Nullable ClockRead withArgument(Tokens code, int i) {
        String name = code.lower(i);
        if (name.matches("current_(date|datetime|time)")) {
            return new ClockRead(
                    i + 2, (at, dialect) -> name.substring("current_".length()) + "(" + dialect.literal(at) + ",");
        }
        return name.equals("age") && !hasComma(code.slice(i + 2, code.closing(i + 1)))
                ? new ClockRead(i + 2, (at, dialect) -> "age(" + dialect.literal(at.truncatedTo(ChronoUnit.DAYS)) + ",")
                : null;
    }

    private static boolean hasComma(Tokens arguments) {
        return IntStream.iterate(0, i -> i < arguments.size(), i -> arguments.is(i, "(") ? arguments.closing(i) : i + 1)
                .anyMatch(i -> arguments.is(i, ","));
    }

    private static boolean namesATime(String string) {
        return string.equals("'now'") || DAYS_AHEAD.containsKey(string);
    }

    private static Instant named(String string, Instant at) {
        Integer days = DAYS_AHEAD.get(string);
        return days == null ? at : at.truncatedTo(ChronoUnit.DAYS).plus(days, ChronoUnit.DAYS);
    }

    private static boolean isCastToTime(Tokens code, int i) {
        return TIME_TYPES.contains(code.lower(i - 1))
                || (code.is(i + 1, ":") && TIME_TYPES.contains(code.lower(i + 3)))
                || (code.is(i + 1, "as") && TIME_TYPES.contains(code.lower(i + 2)));
    }
}
