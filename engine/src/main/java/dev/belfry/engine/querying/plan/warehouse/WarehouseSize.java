package dev.belfry.engine.querying.plan.warehouse;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Snowflake's first-generation sizes. Each costs twice the one before. */
public enum WarehouseSize {
    XSMALL,
    SMALL,
    MEDIUM,
    LARGE,
    XLARGE,
    X2LARGE,
    X3LARGE,
    X4LARGE,
    X5LARGE,
    X6LARGE;

    /** As Snowflake spells it in SQL ({@code XSMALL}, {@code XXLARGE}) or in its views ({@code 2X-Large}). */
    public static Optional<WarehouseSize> parse(String text) {
        String name = text.strip()
                .toUpperCase(Locale.ROOT)
                .replaceAll("[-_ ]", "")
                .replaceFirst("^(\\d)X", "X$1")
                .replace("XXX", "X3")
                .replace("XX", "X2");
        return Arrays.stream(values()).filter(size -> size.name().equals(name)).findFirst();
    }

    @SuppressWarnings("EnumOrdinal") // the order is the price list
    public int creditsPerHour() {
        return 1 << ordinal();
    }
}
