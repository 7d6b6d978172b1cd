package dev.belfry.rules.time;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write and read them. */
public final class Durations {
    /** The average month. It is no whole number of days, so a multiple of it can stand for calendar months. */
    public static final Duration MONTH = ChronoUnit.MONTHS.getDuration();

    private static final Pattern MONTHS = Pattern.compile("(?i)\\s*([1-9]\\d{0,2})\\s*(mo|months?)\\s*");
    private static final Duration LONGEST = Duration.ofDays(36_500);
    private static final Pattern PART = Pattern.compile("\\s*+(\\d{1,12}(?:\\.\\d{1,9})?)\\s*+([a-z]++)[\\s,]*+");
    private static final Pattern BARE_NUMBER = Pattern.compile("\\d{1,12}(\\.\\d{1,9})?");
    /** How a database spells the end of an INTERVAL. */
    private static final Pattern CLOCK = Pattern.compile("(?<![\\d.:])(\\d{1,9}):(\\d\\d):(\\d\\d(?:\\.\\d{1,9})?)$");

    private static final List<Unit> SHOWN =
            List.of(new Unit("d", 86_400), new Unit("h", 3_600), new Unit("m", 60), new Unit("s", 1));

    private record Unit(String letter, long seconds) {}

    private Durations() {}

    /** @throws IllegalArgumentException with the cause and the likely fix */
    public static Duration parse(String text) {
        String typed = text.strip();
        if (BARE_NUMBER.matcher(typed).matches()) {
            throw new IllegalArgumentException(
                    "\"%1$s\" has no unit; write %1$ss, %1$sm, %1$sh or %1$sd".formatted(typed));
        }
        String lower =
                (typed.contains(":") ? CLOCK.matcher(typed).replaceFirst("$1h$2m$3s") : typed).toLowerCase(Locale.ROOT);
        Matcher part = PART.matcher(lower);
        BigDecimal millis = BigDecimal.ZERO;
        int at = 0;
        do {
            long unit = part.region(at, lower.length()).lookingAt() ? millisOf(part.group(2)) : 0;
            if (unit == 0) {
                throw new IllegalArgumentException(
                        "\"" + typed + "\" is not a duration; write it as 90s, 2h30m, 1d, 1w or 15 minutes"
                                + (typed.contains("* *") ? ", or put a cron expression under \"cron\"" : ""));
            }
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
            at = part.end();
        } while (at < lower.length());
        if (millis.compareTo(BigDecimal.valueOf(LONGEST.toMillis())) > 0) {
            throw new IllegalArgumentException("\"" + typed + "\" is longer than 100 years");
        }
        return Duration.ofMillis(millis.longValue());
    }

    /** As {@link #parse}, which also takes whole months, such as "3mo". */
    public static Duration parseWithMonths(String text) {
        Matcher months = MONTHS.matcher(text);
        return months.matches() ? MONTH.multipliedBy(Long.parseLong(months.group(1))) : parse(text);
    }

    /** How many calendar months it stands for; 0 if it is an ordinary duration. */
    public static long months(Duration duration) {
        return duration.toSeconds() % MONTH.toSeconds() == 0 ? duration.toSeconds() / MONTH.toSeconds() : 0;
    }

    /** For people: its two largest units that are not zero, so that 24h15m reads "1d 15m" and never "1d". */
    public static String format(Duration duration) {
        if (duration.isNegative()) {
            return "-" + format(duration.negated());
        }
        if (months(duration) > 0) {
            return months(duration) + "mo";
        }
        long left = duration.toSeconds();
        List<String> parts = new ArrayList<>();
        for (Unit unit : SHOWN) {
            if (left >= unit.seconds() && parts.size() < 2) {
                parts.add(left / unit.seconds() + unit.letter());
                left %= unit.seconds();
            }
        }
        if (!parts.isEmpty()) {
            return String.join(" ", parts);
        }
        return duration.toMillis() == 0 ? "0s" : duration.toMillis() + "ms";
    }

    private static long millisOf(String unit) {
        return switch (unit) {
            case "ms", "millisecond", "milliseconds" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1_000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            case "w", "week", "weeks" -> 604_800_000;
            default -> 0;
        };
    }
}
