package dev.belfry.engine.querying.criteria;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** Numbers as verdicts compare them and as people read them. */
public final class Numbers {
    private static final int DIGITS = 4;

    private Numbers() {}

    /** Null for NaN and the infinities. */
    public static @Nullable BigDecimal exact(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        // A backtest converts millions, and Java 17's own way to write a double is several times slower.
        double value = number.doubleValue();
        return Double.isFinite(value) ? new BigDecimal(NumberOutput.toString(value, true)) : null;
    }

    public static String format(long number) {
        return format(BigDecimal.valueOf(number));
    }

    /** Every digit: "1,864,458" or "0.25". */
    public static String format(BigDecimal number) {
        BigDecimal plain = number.stripTrailingZeros();
        StringBuilder text = new StringBuilder(plain.toPlainString());
        int firstDigit = plain.signum() < 0 ? 1 : 0;
        int point = plain.scale() > 0 ? text.indexOf(".") : text.length();
        for (int comma = point - 3; comma > firstDigit; comma -= 3) {
            text.insert(comma, ',');
        }
        return text.toString();
    }

    /** The whole part and a few more digits, but never so few that the number seems to equal or cross its limit. */
    public static String rounded(BigDecimal number, @Nullable BigDecimal limit) {
        for (int digits = Math.max(DIGITS, number.precision() - number.scale()); ; digits++) {
            BigDecimal shown = number.round(new MathContext(digits));
            if (limit == null || shown.compareTo(limit) == number.compareTo(limit)) {
                return format(shown);
            }
        }
    }
}
