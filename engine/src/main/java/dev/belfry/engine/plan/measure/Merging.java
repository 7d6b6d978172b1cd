package dev.belfry.engine.plan.measure;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts partial aggregates together as the database would have. */
public final class Merging {
    private static final Pattern MARKS = Pattern.compile("\\p{M}");

    private Merging() {}

    public static Object merged(String function, Object a, Object b) {
        if (function.equals("min") || function.equals("max")) {
            return (compare(a, b) < 0) == function.equals("min") ? a : b;
        }
        if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
            return x.add(y);
        }
        return number(a) + number(b);
    }

    private static int compare(Object a, Object b) {
        if (a instanceof Instant x && b instanceof Instant y) {
            return x.compareTo(y);
        }
        if (a instanceof LocalDateTime x && b instanceof LocalDateTime y) {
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
    public static List<@Nullable String> blurred(List<@Nullable String> values) {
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
