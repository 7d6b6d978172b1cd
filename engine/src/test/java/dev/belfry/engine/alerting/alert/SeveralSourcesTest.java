package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.alert.step.Surroundings;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each source alerts on its own. */
class SeveralSourcesTest {
    private static final String PARENT = "- {name: parent, which: {source: [us, eu]}, who: [log]}\n";
    private static final String CHILD = "- {name: child, which: {source: %s}, who: [log], depends_on: [parent]}\n";

    private final AlertState alertState = new AlertState();
    private Config config;
    private MonitorIndex monitorIndex;
    private Instant now = Rig.START;

    @BeforeEach
    void configure(@TempDir Path home) throws IOException {
        config = ConfigReader.read(Files.writeString(home.resolve("belfry.yaml"), """
                operators: [log]
                sources: {us: {type: duckdb}, eu: {type: duckdb}, app: {type: duckdb}}
                destinations: {log: {type: log}}
                """), name -> null);
        monitorIndex = Fixtures.monitorIndex(config, PARENT);
    }

    @Test
    void aParentMutesOnlyTheChildOnItsOwnSource() {
        monitorIndex = Fixtures.monitorIndex(config, PARENT + CHILD.formatted("[us, eu]"));

        assertThat(record(
                        seen("parent", "us", "a"),
                        seen("parent", "eu", "a:ok"),
                        seen("child", "us", "a"),
                        seen("child", "eu", "a")))
                .containsExactlyInAnyOrder("TRIGGER parent us", "TRIGGER child eu");
    }

    @Test
    void aChildDoesNotWaitForItsParentOnAnotherSource() {
        monitorIndex = Fixtures.monitorIndex(config, PARENT + CHILD.formatted("eu"));

        assertThat(record(seen("parent", "eu", "a:ok"), seen("child", "eu", "a")))
                .containsExactly("TRIGGER child eu");
    }

    @Test
    void aParentThatDoesNotRunOnTheChildsSourceMutesItFromAnywhere() {
        monitorIndex = Fixtures.monitorIndex(config, PARENT + CHILD.formatted("app"));

        assertThat(record(seen("parent", "us", "a"), seen("parent", "eu", "a:ok"), seen("child", "app", "a")))
                .containsExactly("TRIGGER parent us");
    }

    @Test
    void aSilenceOfOneSourceLeavesTheOtherPaging() {
        var selector = new Selector("parent", "us", Key.EMPTY, Map.of());
        step(machine -> machine.silence(new Silence("s", selector, "on-call", "known", now, now.plusSeconds(3600))));

        assertThat(record(seen("parent", "us", "a"), seen("parent", "eu", "a"))).containsExactly("TRIGGER parent eu");
    }

    @Test
    void aMonitorThatWorksAgainOnOneSourceStaysBrokenOnTheOther() {
        record(failed("us", false), failed("eu", false));
        assertThat(record(failed("us", false), failed("eu", false)))
                .containsExactly("TRIGGER belfry:monitor-broken us", "TRIGGER belfry:monitor-broken eu");

        assertThat(record(seen("parent", "eu", "a:ok"))).containsExactly("RESOLVE belfry:monitor-broken eu");
    }

    @Test
    void aDeadSourceIsResolvedWhenItsLastMonitorGoes() {
        record(failed("us", true), failed("eu", true));
        record(failed("us", true), failed("eu", true));

        monitorIndex = Fixtures.monitorIndex(config, "- {name: other, which: {source: us}, who: [log]}");
        assertThat(step(machine -> machine.retireAbsent((id, run) -> false)))
                .containsExactly("RESOLVE belfry:source-down eu");
        assertThat(record(seen("other", "us", "a:ok"))).containsExactly("RESOLVE belfry:source-down us");
    }

    private Evaluation seen(String name, String source, String reading) {
        return Fixtures.judged(monitor(name, source), now, List.of(Fixtures.verdict(reading)));
    }

    private Evaluation failed(String source, boolean sourceDown) {
        return new Evaluation.Failed(monitor("parent", source), now, sourceDown, "refused");
    }

    private Monitor monitor(String name, String source) {
        return monitorIndex.get(new MonitorId(name, source, Key.EMPTY));
    }

    private List<String> record(Evaluation... evaluations) {
        return step(machine -> machine.record(List.of(evaluations)));
    }

    /** What was sent, each as "event monitor source". Then a minute passes. */
    private List<String> step(Consumer<AlertMachine> work) {
        var machine = new AlertMachine(Surroundings.ofReplay(config), monitorIndex, alertState, now);
        work.accept(machine);
        Effects effects = machine.finish();
        alertState.commit();
        now = now.plusSeconds(60);
        return effects.notices().stream()
                .map(Effects.Notice::notification)
                .map(sent -> sent.event() + " " + sent.monitor() + " " + sent.source())
                .toList();
    }
}
