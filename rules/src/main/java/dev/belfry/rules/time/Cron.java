package dev.belfry.rules.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Five-field Unix cron in a zone. A time that daylight saving skips runs as the gap ends. In a repeated hour, a time
 * of day runs once and a rhythm such as "every 15 minutes" keeps going.
 */
public final class Cron implements Schedule {
    private static final String IN = " in ";
    private static final Map<String, String> NICKNAMES = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");

    private final String text;
    private final CronPattern pattern;
    private final ZoneId zone;

    private Cron(String text, CronPattern pattern, ZoneId zone) {
        this.text = text;
        this.pattern = pattern;
        this.zone = zone;
    }

    /** Throws IllegalArgumentException with the cause and the likely fix. */
    public static Cron parse(String text, ZoneId zone) {
        String lower = text.strip().toLowerCase(Locale.ROOT);
        String[] fields = NICKNAMES.getOrDefault(lower, lower).split("\\s+", -1);
        if (fields.length != 5) {
            throw new IllegalArgumentException("a cron has five fields (minute, hour, day of the month, month, day of"
                    + " the week), as in \"30 2 * * mon-fri\", or is @hourly, @daily, @weekly, @monthly or @yearly"
                    + (fields.length > 5 ? "; leave out seconds and years" : ""));
        }
        CronPattern pattern = CronPattern.of(fields);
        if (!pattern.everFires()) {
            throw new IllegalArgumentException(
                    "this cron never fires, as its months have no such day; write L for the last day of the month");
        }
        return new Cron(String.join(" ", fields), pattern, zone);
    }

    /** Reads what {@link #toString} wrote. */
    public static Cron valueOf(String written) {
        int in = written.lastIndexOf(IN);
        return parse(written.substring(0, in), ZoneId.of(written.substring(in + IN.length())));
    }

    @Override
    public Instant next(Instant after) {
        ZoneRules rules = zone.getRules();
        Instant from = after;
        while (true) {
            // The offset is constant from just after `from` until `change`.
            ZoneOffset offset = rules.getOffset(from.plusNanos(1));
            ZoneOffsetTransition change = rules.nextTransition(from.plusNanos(1));
            LocalDateTime time = pattern.firstAfter(LocalDateTime.ofInstant(from, offset));
            Instant run = time.toInstant(offset);
            if (skippedRunIsDue(from)) {
                return from.plusNanos(1);
            } else if (change != null && !run.isBefore(change.getInstant())) {
                from = change.getInstant().minusNanos(1);
            } else if (pattern.frequent() || offset.equals(rules.getOffset(time))) {
                return run;
            } else {
                from = run;
            }
        }
    }

    /** Whether the clocks jump forward right after this instant, over a time that the cron names. */
    private boolean skippedRunIsDue(Instant at) {
        LocalDateTime before = LocalDateTime.ofInstant(at, zone);
        LocalDateTime after = LocalDateTime.ofInstant(at.plusNanos(1), zone);
        return after.isAfter(before.plusNanos(1)) && pattern.firstAfter(before).isBefore(after);
    }

    /** Bisects on {@link #next}, so the two cannot disagree. */
    @Override
    public Instant latest(Instant notAfter) {
        long tooLate = notAfter.getEpochSecond();
        long early = tooLate - 60;
        while (nextAfter(early).isAfter(notAfter)) {
            early -= tooLate - early;
        }
        while (tooLate - early > 1) {
            long middle = early + (tooLate - early) / 2;
            if (nextAfter(middle).isAfter(notAfter)) {
                tooLate = middle;
            } else {
                early = middle;
            }
        }
        return nextAfter(early);
    }

    private Instant nextAfter(long epochSecond) {
        return next(Instant.ofEpochSecond(epochSecond));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cron cron && text.equals(cron.text) && zone.equals(cron.zone);
    }

    @Override
    public int hashCode() {
        return Objects.hash(text, zone);
    }

    /** For example {@code 30 2 * * mon-fri in Europe/Paris}. */
    @Override
    public String toString() {
        return text + IN + zone;
    }
}
