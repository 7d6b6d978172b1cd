package dev.belfry.engine.interfaces.cli.frame;

import dev.belfry.engine.alerting.replay.ReplayTimes;
import dev.belfry.rules.time.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import picocli.CommandLine.TypeConversionException;

/** Reads the times in arguments. */
public final class Times {
    private Times() {}

    /** Written as in a rule test, where {@code -2h} counts from now. Without an offset it is UTC. */
    public static Instant instant(String text, Instant now) {
        try {
            return ReplayTimes.instant(ReplayTimes.parse(text.strip(), now));
        } catch (IllegalArgumentException e) {
            throw notA("time", text, "2024-03-01T10:00:00Z, or as -2h or +2h from now");
        }
    }

    public static LocalDate day(String text) {
        try {
            return LocalDate.parse(text.strip());
        } catch (DateTimeException e) {
            throw notA("day", text, "2024-03-01");
        }
    }

    public static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    private static TypeConversionException notA(String kind, String text, String example) {
        return new TypeConversionException("\"" + text + "\" is not a " + kind + "; write it as " + example);
    }
}
