package dev.belfry.engine.querying.source;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.config.SourceConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = TestTrino.ADDRESS, matches = ".+")
class TrinoDialectTest extends DialectContract {
    /** Iceberg has no CHAR, and the memory connector no UPDATE. */
    @Override
    SourceConfig database(String setUp) {
        return TestTrino.config("db", "iceberg", setUp.replace(" CHAR(5)", " VARCHAR"));
    }

    @Override
    String instantType() {
        return "TIMESTAMP(6) WITH TIME ZONE";
    }

    @Override
    String wallClockType() {
        return "TIMESTAMP(6)";
    }

    @Override
    String slowQuery() {
        return "SELECT max(a * b) FROM TABLE(sequence(1, 1000000)) x(a), TABLE(sequence(1, 1000000)) y(b)";
    }

    @Test
    void aTimeInAnyZoneAndOfAnyPrecisionIsTheSameInstant() {
        assertThat(lines(source, """
                SELECT TIMESTAMP '2024-03-10 11:30:00.123456789123 Asia/Tokyo', TIMESTAMP '2024-03-10 01:30:00 -01:00',
                  TIMESTAMP '2024-03-10 02:30', DATE '0001-01-01', CAST('ab' AS CHAR(5))"""))
                .containsExactly(
                        "2024-03-10T02:30:00.123456789Z|2024-03-10T02:30:00Z|2024-03-10T02:30:00|0001-01-01|ab");
    }

    @Test
    void theSessionIsInUtcAndNamesBelfry() {
        assertThat(lines(source, "SELECT current_timezone()")).containsExactly("UTC");
        assertThat(
                        lines(
                                source,
                                "SELECT DISTINCT source FROM system.runtime.queries q WHERE q.query = 'SELECT current_timezone()'"))
                .containsExactly("belfry");
    }

    @Test
    void aStringCannotBeHandedToAnotherDatabase() {
        assertFails(
                () -> lines(source, "SELECT * FROM TABLE(shop.system.query(query => 'DELETE FROM runs'))"),
                SourceException.Kind.STATEMENT,
                "cannot call query");
    }
}
