package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Values as people read them. */
public final class Show {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("MMM d", Locale.ENGLISH);

    private static final int LONGEST_VALUE = 80;

    private Show() {}

    public static String number(double number) {
        // A page may hold thousands of small counts, and formatting is slow.
        return Math.abs(number) < 1_000 && number == Math.rint(number)
                ? Integer.toString((int) number)
                : Numbers.rounded(BigDecimal.valueOf(number), null);
    }

    /** Rounded down, so that a miss never looks met. */
    public static String percent(double share) {
        if (share == 1) {
            return "100%";
        }
        return BigDecimal.valueOf(share)
                        .movePointRight(2)
                        .setScale(2, RoundingMode.FLOOR)
                        .stripTrailingZeros()
                        .toPlainString()
                + "%";
    }

    /** A share as a length in a drawing. */
    public static String length(double share) {
        return Math.round(10_000 * Math.max(0, Math.min(1, share))) / 100.0 + "%";
    }

    public static String hours(long seconds) {
        return String.format(Locale.ROOT, "%,.1f h", seconds / 3600.0);
    }

    public static String day(LocalDate day) {
        return DAY.format(day);
    }

    public static String sentence(String text) {
        return text.isEmpty() ? text : text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    public static String orNull(@Nullable String value) {
        return Objects.requireNonNullElse(value, "NULL");
    }

    /** A part of a key. It is often a link, which must not be invisible. */
    public static String value(@Nullable String value) {
        return value != null && value.isBlank() ? '"' + value + '"' : orNull(value);
    }

    /** "acme · orders_sync" */
    public static String values(Key key) {
        return key.values().stream()
                .map(value -> Words.shortened(value(value), LONGEST_VALUE))
                .collect(Collectors.joining(" · "));
    }

    /** Names one line of a chart or table. */
    public static String label(Key key, String source, boolean manySources) {
        return key.isEmpty() ? source : values(key) + (manySources ? " on " + source : "");
    }

    public static String sources(List<String> sources) {
        return sources.size() == 1 ? sources.get(0) : Words.count(sources.size(), "source");
    }
}
