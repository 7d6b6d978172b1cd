package dev.belfry.rules.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes such as {@code 10GB}. Each unit is 1,024 of the one before, as on BigQuery's bill. */
public final class ByteSizes {
    private static final List<String> UNITS = List.of("", "K", "M", "G", "T", "P");
    private static final Pattern SIZE = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) *(?:([KMGTP])I?B|B)?");

    private ByteSizes() {}

    /** @throws IllegalArgumentException if the text is no size */
    public static long parse(String text) {
        Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT).replace("_", ""));
        if (!size.matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a size; write it as 500MB, 10GB or 1.5TB");
        }
        return new BigDecimal(size.group(1))
                .multiply(unit(size.group(2) == null ? 0 : UNITS.indexOf(size.group(2))))
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }

    /** To four digits. */
    public static String format(long bytes) {
        int power = Math.min(UNITS.size() - 1, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        BigDecimal amount = BigDecimal.valueOf(bytes).divide(unit(power), new MathContext(4));
        return amount.stripTrailingZeros().toPlainString() + " " + UNITS.get(power) + "B";
    }

    private static BigDecimal unit(int power) {
        return BigDecimal.valueOf(1L << (10 * power));
    }
}
