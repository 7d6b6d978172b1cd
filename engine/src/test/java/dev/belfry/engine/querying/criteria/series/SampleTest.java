package dev.belfry.engine.querying.criteria.series;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SampleTest {

    @Test
    void statisticsLeaveOutWhatIsUnknown() {
        double[] numbers = {8, 1, Double.NaN, 7, 2, 100, 3, 6, 5};
        Sample sample = new Sample(-2, numbers.length, i -> numbers[i]);

        assertThat(sample.median()).isEqualTo(5.5);
        assertThat(sample.mean()).isEqualTo(16.5);
        assertThat(sample.upperQuartile()).isEqualTo(7);
    }
}
