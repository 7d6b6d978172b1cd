package dev.belfry.engine.querying.estimate;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Snowflake's sizes. Each costs twice the one before. */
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

    /** The second generation costs 1.35 times the first on AWS and Google Cloud, and 1.25 times on Azure. */
    @SuppressWarnings("EnumOrdinal") // the order is the price list
    public double creditsPerHour(int generation) {
        return (1 << ordinal()) * (generation == 1 ? 1 : 1.35);
    }
}
