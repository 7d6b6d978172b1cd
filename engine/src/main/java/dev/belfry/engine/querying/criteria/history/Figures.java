package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.Numbers;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Computed numbers, for people. */
public final class Figures {
    private Figures() {}

    public static String of(BigDecimal number) {
        return Numbers.rounded(number, null);
    }

    static String of(double number) {
        return of(BigDecimal.valueOf(number));
    }

    /** A share that never seems to equal or cross its limit. */
    public static String percent(BigDecimal share, @Nullable BigDecimal limit) {
        return Numbers.rounded(share.movePointRight(2), limit == null ? null : limit.movePointRight(2)) + "%";
    }

    public static String percent(BigDecimal share) {
        return percent(share, null);
    }
}
