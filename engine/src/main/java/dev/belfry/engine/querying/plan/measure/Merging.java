package dev.belfry.engine.querying.plan.measure;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts partial aggregates together as the database would have. */
public final class Merging {
    /** Sums of floating-point numbers depend on the order of the rows. */
    private static final double TOLERANCE = 1e-6;

    private static final Pattern MARKS = Pattern.compile("\\p{M}");

    private Merging() {}

    public static @Nullable Object merged(String function, @Nullable Object a, @Nullable Object b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        if (function.equals("min") || function.equals("max")) {
            return (compare(a, b) < 0) == function.equals("min") ? a : b;
        }
        if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
            return x.add(y);
        }
        return number(a) + number(b);
    }

    /** Whether two readings of an aggregate differ at most by the noise of floating point. */
    public static boolean isSame(@Nullable Object a, @Nullable Object b) {
        return Objects.equals(a, b)
                || (a instanceof BigDecimal x && b instanceof BigDecimal y && x.compareTo(y) == 0)
                || (a instanceof Double p && b instanceof Double q && isClose(p, q));
    }

    static boolean isClose(double a, double b) {
        return Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(a));
    }

    private static int compare(Object a, Object b) {
        if (a instanceof Instant x && b instanceof Instant y) {
            return x.compareTo(y);
        }

        return a instanceof BigDecimal x && b instanceof BigDecimal y
                ? x.compareTo(y)
                : Double.compare(number(a), number(b));
    }

    private static double number(Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        throw new IllegalStateException("only numbers and times can be merged");
    }

    /** Without case, accents and padding, which a collation may ignore. */
    public static List<@Nullable String> folded(List<@Nullable String> values) {
        List<@Nullable String> key = new ArrayList<>(values.size());
        for (String value : values) {
            key.add(
                    value == null
                            ? null
                            : MARKS.matcher(Normalizer.normalize(value, Normalizer.Form.NFKD))
                                    .replaceAll("")
                                    .toUpperCase(Locale.ROOT)
                                    .stripTrailing());
        }
        return key;
    }
}
