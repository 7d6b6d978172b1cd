package dev.belfry.engine.alerting.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.store.database.Move;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.rules.config.Config;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ResultsTest {
    private static final Instant NOW = Instant.parse("2026-03-02T10:00:00Z");

    @TempDir
    Path home;

    @ParameterizedTest
    @EnumSource
    void resultsAreReplacedAndListed(TestState kind) {
        String odd = "Z\0" + "é".repeat(5_000);
        try (StateDatabase database = StateDatabase.open(kind.fresh(home))) {
            var results = new Results(database);
            results.put(List.of(row("1", "b_1", "old"), row("2", "a%", "two"), row("3", odd, odd)), NOW);
            results.put(List.of(row("1", "b_1", "new")), NOW);

            assertThat(results.get(List.of("1", "3", "4"), String.class)).isEqualTo(Map.of("1", "new", "3", odd));
            assertThat(results.list("m")).extracting(Results.Listed::id).containsExactly("2", "1", "3");
            assertThat(results.list("m").get(2).label()).startsWith("z é");
            assertThat(results.list("other")).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theStalestGoFirst(TestState kind) {
        try (StateDatabase database = StateDatabase.open(kind.fresh(home))) {
            var results = new Results(database);
            IntStream.range(0, 5).forEach(i -> results.put(List.of(row("r" + i, "r" + i, "")), NOW.plusSeconds(i)));

            results.prune(NOW.plusSeconds(1), 9);
            assertThat(results.list("m")).hasSize(4);
            results.prune(NOW, 2);
            assertThat(results.list("m")).extracting(Results.Listed::id).containsExactly("r3", "r4");
        }
    }

    @Test
    void resultsMoveToPostgres() {
        var folder = (Config.StateFolder) TestState.SQLITE.fresh(home);
        var server = (Config.StateServer) TestState.POSTGRES.fresh(home);
        try (StateDatabase database = StateDatabase.open(folder)) {
            new Results(database).put(List.of(row("1", "a", "kept")), NOW);
        }

        Move.copy(folder.folder(), server);

        try (StateDatabase database = StateDatabase.open(server)) {
            assertThat(new Results(database).get(List.of("1"), String.class)).containsValue("kept");
        }
    }

    private static Results.Row row(String id, String label, String body) {
        return new Results.Row(id, "m", label, null, 0, body);
    }
}
