package dev.belfry.engine.interfaces.web.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.alerting.daemon.chart.ChartStore;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.RuleDraft;
import dev.belfry.engine.alerting.delivery.Destinations;
import dev.belfry.engine.interfaces.web.page.BacktestPage;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueriesTest {
    private Instant now = Instant.parse("2026-03-02T10:00:00Z");
    private Runnable onReadingTheClock = () -> {};
    private Engine engine;
    private Queries queries;

    @BeforeEach
    void start(@TempDir Path home) {
        var node = new TestNode(home, TestNode.DEEP);
        node.close();
        engine = new Engine(node.engine().config(), this::clock, Destinations::open, Engine.Workers.INLINE);
        queries = new Queries(engine, new ChartStore(engine));
    }

    private Instant clock() {
        onReadingTheClock.run();
        return now;
    }

    @AfterEach
    void stop() {
        engine.close();
    }

    @Test
    void aBacktestStopsAfterAMinuteAndFreesItsTurn() {
        onReadingTheClock = () -> now = now.plusSeconds(20);
        assertThatThrownBy(() -> backtest(Duration.ofDays(30))).hasMessageContaining("stopped after a minute");

        onReadingTheClock = () -> {};
        assertThat(backtest(Duration.ofMinutes(2)).outcome().series()).hasSize(1);
    }

    @Test
    void onlyOneRunsAtATime() {
        List<Throwable> refusals = new ArrayList<>();
        onReadingTheClock = () -> refusals.add(catchThrowable(() -> backtest(Duration.ofMinutes(1))));

        backtest(Duration.ofMinutes(1));

        assertThat(refusals)
                .isNotEmpty()
                .allSatisfy(refusal -> assertThat(refusal).hasMessageContaining("still running"));
    }

    private BacktestPage backtest(Duration span) {
        return queries.backtest(
                RuleDraft.of(engine, Caller.OPERATOR, "", "", TestNode.DEEP.replace("name: deep", "name: draft")),
                "",
                span);
    }
}
