package dev.belfry.engine.querying.plan.cells;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class PackedValuesTest {
    @Test
    void everyValueComesBackAsItWentIn() {
        List<@Nullable Object> values = Arrays.<@Nullable Object>asList(
                new BigDecimal("-999999999999999999"),
                new BigDecimal("9999999999999999999"),
                new BigDecimal("1.50"),
                new BigDecimal("1E+3"),
                null,
                -0.0,
                Double.NaN,
                Instant.parse("1969-12-31T23:59:59.999999Z"),
                Instant.parse("2262-04-11T23:47:16.999999Z"),
                Instant.parse("0001-01-01T00:00:00Z"),
                LocalDate.EPOCH,
                "text");
        PackedValues packed = new PackedValues(0);

        values.forEach(packed::add);

        assertThat(IntStream.range(0, values.size()).mapToObj(packed::get).toList())
                .isEqualTo(values);
    }
}
