package dev.belfry.engine.querying.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.catalog.Catalog.Absence;
import dev.belfry.engine.querying.source.catalog.Load;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.querying.watch.SimulatedWarehouse.Table;
import dev.belfry.rules.criteria.Watch;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.TableId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One table of 10,000 rows beside a quiet one, evaluated every 15 minutes from midnight. */
class WatcherTest {
    private static final int HOUR = 4;
    private static final int DAY = 24 * HOUR;

    private final SimulatedWarehouse warehouse = new SimulatedWarehouse(false);
    private final Watcher watcher =
            new Watcher(need -> warehouse, new InMemoryWatchStore(true), Watcher.Acknowledged.NONE);
    private final Table table = new Table();
    private Monitor monitor;
    private Instant now = Instant.parse("2026-03-02T00:00:00Z");
    private Instant previous;

    @BeforeEach
    void fill(@TempDir Path home) throws IOException {
        monitor = SimulatedWarehouse.monitor(SimulatedWarehouse.config(home), "volume, schema");
        table.insert(10_000);
        warehouse.tables.put(TableId.of("dw", "quiet"), new Table());
        warehouse.tables.put(TableId.of("dw", "t"), table);
    }

    @Test
    void aFirstReloadWhoseRowsComeBackQuicklyIsNoLoss() {
        run(1);
        table.truncate();

        for (int batch = 0; batch < 10; batch++) {
            assertThat(run(1)).isEmpty();
            table.insert(1_000);
        }
    }

    @Test
    void aFirstReloadThatStopsHalfwayIsALossWithinTwoHours() {
        run(1);
        table.truncate();
        run(1);
        table.insert(4_900);

        assertThat(run(2 * HOUR)).containsExactly("the table has 4,900 rows; it had about 10,000");
    }

    @Test
    void aTableThatOnlyGoesOnGrowingIsALossAtOnce() {
        run(1);
        table.delete(5_100);
        run(1);
        table.insert(50);

        assertThat(run(1)).hasSize(1);
    }

    @Test
    void aPastInWhichAllRowsCameAtThisTimeOfDayExcusesOneReloadButNotItsFailure() {
        warehouse.past = List.of(new Load(Instant.parse("2026-03-01T02:40:00Z"), 10_000, 9_900));
        run(2 * HOUR);
        table.truncate();

        assertThat(run(HOUR)).isEmpty();
        assertThat(run(HOUR)).containsExactly("the table is empty; it had about 10,000 rows");
    }

    @Test
    void aLongLossIsAnOutageUntilItHasComeThreeTimes() {
        List<Integer> breaches = new ArrayList<>();
        for (int day = 0; day < 4; day++) {
            run(DAY / 2);
            table.truncate();
            breaches.add(run(DAY / 2).size());
            table.insert(10_000);
        }

        assertThat(breaches).containsExactly(1, 1, 1, 0);
    }

    @Test
    void aTableThatWasSeenOnlyOnceIsMissedToo() {
        warehouse.tables.values().forEach(each -> each.exists = each != table);
        run(1);
        table.exists = true;
        run(1);
        table.exists = false;

        assertThat(run(1)).isEmpty();
        assertThat(run(1)).containsExactly("the table is gone from the catalog; acknowledge the alert to accept that");
    }

    @Test
    void aHiddenTableIsABreachOnlyIfItMayHaveBeenDropped() {
        run(1);
        table.exists = false;
        warehouse.absence = Absence.DROPPED_OR_FORBIDDEN;
        assertThat(run(2)).singleElement().asString().contains("dropped or Belfry has lost its grant");

        warehouse.absence = Absence.FORBIDDEN;
        assertThat(run(2)).isEmpty();
    }

    /** The distinct messages of the breaches in so many evaluations. */
    private Set<String> run(int evaluations) {
        Set<String> breaches = new HashSet<>();
        for (int i = 0; i < evaluations; i++) {
            watcher.judge(new WatchNeed(monitor, (Watch) monitor.what(), now, previous)).stream()
                    .filter(verdict -> verdict.status() == Verdict.Status.BREACH)
                    .forEach(verdict -> breaches.add(verdict.evidence().get().message()));
            previous = now;
            now = now.plusSeconds(900);
        }
        return breaches;
    }
}
