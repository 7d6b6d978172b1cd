package dev.belfry.engine.alerting.replay;

import dev.belfry.rules.time.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as people write them: on the calendar, or as a distance from a start. */
public final class ReplayTimes {
    private static final Pattern RELATIVE = Pattern.compile("[-+] ?\\d+(\\.\\d+)? ?[a-zA-Z][a-zA-Z\\d. ]*");
    private static final Pattern DATED = Pattern.compile(
            "(\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}|\\d\\d?[- ]\\p{Alpha}{3,9}[- ]\\d{4}|\\p{Alpha}{3,9} \\d\\d?,? \\d{4})"
                    + "(?:(?:[Tt]|,? +)(\\d\\d?:\\d\\d[\\d:.]*)(?: ?([AaPp][Mm]))? ?(?i:(?:utc|gmt)?([-+][\\d:]+)|(z|utc|gmt))?)?");
    private static final DateTimeFormatter DAY =
            formatter("[uuuu M d][d MMMM uuuu][d MMM uuuu][MMMM d uuuu][MMM d uuuu]");
    private static final DateTimeFormatter HALF_DAY = formatter("h:mm[:ss] a");

    private ReplayTimes() {}

    /** Whether the text is meant as a time, though it may be a wrong one. */
    public static boolean looksLikeOne(String text) {
        return DATED.matcher(text).matches() || (RELATIVE.matcher(text).matches() && !text.matches(".*\\d[eE]\\d+"));
    }

    /** Whether it is a distance without a sign, such as {@code 2h}. */
    public static boolean isBareDistance(String text) {
        return !looksLikeOne(text) && looksLikeOne("+" + text);
    }

    /**
     * An Instant if it is relative or has an offset; else a LocalDateTime or a LocalDate.
     *
     * @throws IllegalArgumentException if it is no time
     */
    public static Temporal parse(String text, Instant start) {
        if (RELATIVE.matcher(text).matches()) {
            Duration distance = Durations.parse(text.substring(1).strip());
            return text.startsWith("-") ? start.minus(distance) : start.plus(distance);
        }
        Matcher parts = DATED.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(notATime(text));
        }
        try {
            return dated(parts);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(notATime(text), e);
        }
    }

    /** A time without an offset is in UTC. */
    public static Instant instant(Temporal time) {
        if (time instanceof LocalDate day) {
            return instant(day.atStartOfDay());
        }
        return time instanceof LocalDateTime clock ? clock.toInstant(ZoneOffset.UTC) : (Instant) time;
    }

    /** As a test would write it: {@code +1d2h}. */
    public static String relative(Instant time, Instant start) {
        return (time.isBefore(start) ? "-" : "+")
                + Durations.format(Duration.between(start, time).abs()).replace(" ", "");
    }

    private static Temporal dated(Matcher parts) {
        LocalDate day = LocalDate.parse(parts.group(1).replaceAll("[-/., ]+", " "), DAY);
        String clock = parts.group(2);
        if (clock == null) {
            return day;
        }
        LocalDateTime time = day.atTime(
                parts.group(3) != null
                        ? LocalTime.parse(clock + " " + parts.group(3), HALF_DAY)
                        : LocalTime.parse(clock.indexOf(':') == 1 ? "0" + clock : clock));
        if (parts.group(4) != null) {
            return time.toInstant(ZoneOffset.of(parts.group(4)));
        }
        return parts.group(5) != null ? time.toInstant(ZoneOffset.UTC) : time;
    }

    private static String notATime(String text) {
        return "\"" + text + "\" is not a time"
                + (text.matches("\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}.*") ? " that reads the same everywhere" : "")
                + "; write it as 2024-03-01 10:00, or as +2h or -30m from the start of the test";
    }

    private static DateTimeFormatter formatter(String pattern) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
