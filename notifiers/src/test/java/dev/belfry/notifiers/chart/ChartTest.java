package dev.belfry.notifiers.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.notifiers.Samples;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

class ChartTest {
    @Test
    void itIsAPngWithTheBreachAboveTheFineValues() throws IOException {
        BufferedImage image =
                ImageIO.read(new ByteArrayInputStream(Samples.chart().png()));

        assertThat(rowsWith(ChartPainter.BREACH, image).max().orElseThrow())
                .isLessThan(rowsWith(ChartPainter.FINE, image).min().orElseThrow());
    }

    @Test
    void ticksAreRoundAndAgesAreTimes() {
        assertThat(labels(Chart.Unit.NUMBER, 1_200, 9_100)).containsExactly("0", "2k", "4k", "6k", "8k", "10k");
        assertThat(labels(Chart.Unit.NUMBER, -0.1, 0.25)).containsExactly("-0.1", "0", "0.1", "0.2", "0.3");
        assertThat(labels(Chart.Unit.SECONDS, 60, 93_600)).containsExactly("0", "10h", "20h", "30h");
    }

    @Test
    void valuesOfAnySizeAreOnTheAxis() {
        var random = new Random(1);
        for (int i = 0; i < 2_000; i++) {
            double one = i % 7 == 0 ? 0 : random.nextGaussian() * Math.pow(10, random.nextInt(600) - 300);
            double other = i % 3 == 0 ? one : i % 3 == 1 ? Math.nextUp(one) : random.nextGaussian() * one;
            Chart chart = chart(Chart.Unit.NUMBER, one, other);
            List<ValueAxis.Tick> ticks = ValueAxis.of(chart).ticks();

            assertThat(ticks).as("%s and %s", one, other).hasSizeBetween(2, 7);
            assertThat(ticks.get(0).value()).isLessThanOrEqualTo(Math.min(one, other) + Math.abs(one) * 1e-12);
            assertThat(ticks.get(ticks.size() - 1).value())
                    .isGreaterThanOrEqualTo(Math.max(one, other) - Math.abs(one) * 1e-12);
        }
        assertThat(chart(Chart.Unit.NUMBER, -Double.MAX_VALUE, Double.MAX_VALUE).png())
                .isNotEmpty();
    }

    private static List<String> labels(Chart.Unit unit, double one, double other) {
        return ValueAxis.of(chart(unit, one, other)).ticks().stream()
                .map(ValueAxis.Tick::label)
                .toList();
    }

    private static Chart chart(Chart.Unit unit, double one, double other) {
        return new Chart(
                "m",
                unit,
                ZoneOffset.UTC,
                List.of(
                        new Chart.Point(Samples.SINCE, one, null, null, false),
                        new Chart.Point(Samples.SINCE.plusSeconds(60), other, null, null, true)));
    }

    private static IntStream rowsWith(int colour, BufferedImage image) {
        return IntStream.range(0, image.getHeight())
                .filter(y ->
                        IntStream.range(0, image.getWidth()).anyMatch(x -> (image.getRGB(x, y) & 0xFFFFFF) == colour));
    }
}
