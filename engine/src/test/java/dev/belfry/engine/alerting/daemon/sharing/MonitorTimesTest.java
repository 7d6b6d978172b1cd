package dev.belfry.engine.alerting.daemon.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitorTimesTest {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final MonitorTimes times = new MonitorTimes();
    private final Map<String, Monitor> monitors = new LinkedHashMap<>();

    @BeforeEach
    void read(@TempDir Path home) throws IOException {
        Config config = ConfigReader.read(Files.writeString(home.resolve("belfry.yaml"), """
                sources: {db: {type: duckdb}}
                destinations: {log: {type: log}}
                teams: {a: &team {sources: [db], destinations: [log], who: [log]}, b: *team, c: *team}
                """), name -> null);
        String rule = "  - {name: %s-%s, which: {table: %s}, what: {sql: x}}\n";
        Map<String, String> files = Stream.of("a", "b", "c")
                .collect(Collectors.toMap(
                        team -> team + "/r.yaml",
                        team -> "monitors:\n" + rule.formatted(team, "shared", "t")
                                + rule.formatted(team, "one", team + "1") + rule.formatted(team, "two", team + "2")));
        new RuleReader(config)
                .read(RuleFiles.of(files), Map.of())
                .strict()
                .monitors()
                .forEach(monitor -> monitors.put(monitor.name(), monitor));
    }

    @Test
    void aSlowTeamStillSharesWhatIsQuickAndComesBackOnceItIsMended() {
        assertThat(apart()).isEmpty();
        took(30_000, "a-one");
        assertThat(apart()).containsExactly("SLOW [a-one, a-two]");
        took(10, "a-one");
        assertThat(apart()).isEmpty();
    }

    @Test
    void manyShortStatementsCountAsOneLongOne() {
        took(1_500, "a-one", "a-two", "b-one");

        assertThat(apart()).containsExactly("SLOW [a-one, a-two]");
    }

    @Test
    void aSlowMergedStatementIsTriedByTeamAndTheInnocentMergeAgain() {
        times.suspect(shared());
        assertThat(apart()).containsExactly("ON_TRIAL [a-shared]", "ON_TRIAL [b-shared]", "ON_TRIAL [c-shared]");

        took(40_000, "a-shared");
        took(10, "b-shared", "c-shared");

        assertThat(apart()).containsExactly("SLOW [a-shared, a-one, a-two]");
    }

    @Test
    void aTableThatIsSlowForEveryoneIsStillReadOnce() {
        times.suspect(shared());
        took(10_000, "a-shared", "b-shared", "c-shared");

        assertThat(apart()).containsExactly("SLOW [a-shared, b-shared, c-shared]");
        assertThat(times.allowanceOf(shared(), PATIENCE)).isGreaterThan(Duration.ofSeconds(30));
    }

    @Test
    void aStatementThatIsUsuallyQuickIsNotWaitedForLong() {
        assertThat(times.waitFor(shared(), PATIENCE)).isEqualTo(PATIENCE);

        times.finished(shared().subList(1, 3), Duration.ofMillis(50));
        assertThat(times.waitFor(shared(), PATIENCE)).isEqualTo(Duration.ofMillis(600));

        // One slow answer, as from a warehouse that had to wake, is allowed for afterwards.
        times.finished(shared(), Duration.ofSeconds(3));
        times.finished(shared(), Duration.ofMillis(50));
        assertThat(times.waitFor(shared(), PATIENCE)).isEqualTo(PATIENCE);
    }

    @Test
    void aMonitorThatTimedOutOrMetALockRunsApartWithItsOwnTeamOnly() {
        assertThat(times.groups(List.copyOf(monitors.values()), PATIENCE, shared().subList(0, 2)::contains))
                .map(group -> group.pace() + " " + group.monitors().size())
                .containsExactly("SLOW 1", "SLOW 1", "QUICK 7");
    }

    private List<Monitor> shared() {
        return monitors.values().stream()
                .filter(monitor -> monitor.name().endsWith("shared"))
                .toList();
    }

    private void took(long millis, String... names) {
        var time = new MonitorTimes.Time(Duration.ofMillis(millis), Duration.ofMillis(millis));
        times.learn(
                Stream.of(names)
                        .collect(Collectors.toMap(name -> monitors.get(name).id(), name -> time)),
                Set.of());
    }

    private List<String> apart() {
        List<MonitorTimes.Group> groups = times.groups(List.copyOf(monitors.values()), PATIENCE, monitor -> false);
        assertThat(groups.stream().flatMap(group -> group.monitors().stream()))
                .containsExactlyInAnyOrderElementsOf(monitors.values());
        return groups.stream()
                .filter(group -> group.pace() != MonitorTimes.Pace.QUICK)
                .map(group -> group.pace() + " "
                        + group.monitors().stream().map(Monitor::name).toList())
                .toList();
    }
}
