package dev.belfry.engine.alerting.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.engine.alerting.store.TestState;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.querying.source.TestPostgres;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.time.Cron;
import dev.belfry.rules.time.Schedule;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Quartz reads the system's clock, so these wait for real, on short intervals. */
class SchedulerTest {
    private static final Schedule OFTEN = new Schedule.Every(Duration.ofMillis(100));
    private static final Slot APP = new Slot("app", OFTEN);
    private static final Slot LOGS = new Slot("logs", OFTEN);
    private static final Slot YEARLY = new Slot("app", Cron.parse("@yearly", ZoneId.of("Asia/Tokyo")));

    private record Ran(String node, Slot slot, Instant at, Instant began) {}

    private final List<Ran> runs = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    @TempDir
    Path scratch;

    @AfterEach
    void closeAll() throws Exception {
        release.complete(null);
        for (AutoCloseable resource : open) {
            resource.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void runsAtExactInstantsNeverEarlyAndGoesOnAfterAFailure(TestState kind) {
        node("a", kind.fresh(scratch), Set.of(APP), slot -> {
            throw new IllegalStateException("expected by this test");
        });

        until(() -> runs.size() >= 3);

        assertThat(runs)
                .allSatisfy(ran ->
                        assertThat(ran.at()).isEqualTo(OFTEN.latest(ran.at())).isBeforeOrEqualTo(ran.began()));
    }

    @ParameterizedTest
    @EnumSource
    void anOverrunIsFollowedByOneRunForTheLatestInstant(TestState kind) {
        Scheduler scheduler = node("a", kind.fresh(scratch), Set.of(APP, LOGS), this::hangUnlessLogs);
        until(() -> instants(APP).size() == 1);
        int before = instants(LOGS).size();
        until(() -> instants(LOGS).size() > before + 4);
        assertThat(instants(APP)).hasSize(1);

        Instant released = Instant.now();
        release.complete(null);

        until(() -> instants(APP).size() > 1);
        assertThat(instants(APP).get(1)).isAfterOrEqualTo(OFTEN.latest(released));
        assertThat(scheduler.missedRuns()).isGreaterThanOrEqualTo(2);
    }

    @Test
    void hundredsOfHungSlotsDelayNoOther() {
        Set<Slot> slots = new HashSet<>(Set.of(LOGS));
        IntStream.range(0, 300).forEach(i -> slots.add(new Slot("dead-" + i, OFTEN)));
        node("a", TestState.SQLITE.fresh(scratch), slots, this::hangUnlessLogs);
        until(() -> runs.stream().map(Ran::slot).distinct().count() == 301);

        int before = instants(LOGS).size();

        until(() -> instants(LOGS).size() > before + 2);
    }

    @ParameterizedTest
    @EnumSource
    void aRemovedSlotStopsAndAnAddedOneStarts(TestState kind) {
        Scheduler scheduler = node("a", kind.fresh(scratch), Set.of(APP), slot -> {});
        until(() -> !instants(APP).isEmpty());

        scheduler.reconcile(Set.of(LOGS));
        Instant removed = Instant.now();

        until(() -> instants(LOGS).size() > 2);
        assertThat(instants(APP)).allMatch(removed::isAfter);
    }

    @Test
    void inAClusterEachInstantRunsOnceOnANodeThatHoldsTheSlot() {
        Config.State state = TestState.POSTGRES.fresh(scratch);
        node("old", state, Set.of(APP, LOGS), slot -> {});
        node("new", state, Set.of(APP), slot -> {});
        runs.clear();

        until(() -> instants(APP).size() > 10 && instants(LOGS).size() > 10);

        assertThat(instants(APP)).doesNotHaveDuplicates();
        assertThat(runs)
                .filteredOn(ran -> ran.slot().equals(LOGS))
                .allMatch(ran -> ran.node().equals("old"));
    }

    @Test
    void anotherNodeRepeatsTheRunOfOneThatVanished() {
        Config.StateServer state = (Config.StateServer) TestState.POSTGRES.fresh(scratch);
        node("lost", state, Set.of(YEARLY), this::hangUnlessLogs);
        TestPostgres.execute(state.url().reveal(), "update qrtz_triggers set next_fire_time = 1700000000000");
        until(() -> !runs.isEmpty());
        node("survivor", state, Set.of(YEARLY), slot -> {});

        ((StateDatabase) open.getLast()).close();

        until(() -> runs.size() == 2);
        assertThat(runs).extracting(Ran::node).containsExactly("lost", "survivor");
        assertThat(runs.get(1).at()).isEqualTo(runs.get(0).at());
    }

    @Test
    void goesOnAfterPostgresDropsEveryConnection() {
        Config.StateServer state = (Config.StateServer) TestState.POSTGRES.fresh(scratch);
        node("a", state, Set.of(APP), slot -> {});
        until(() -> !runs.isEmpty());

        TestPostgres.execute(state.url().reveal(), """
                select pg_terminate_backend(pid) from pg_stat_activity
                where datname = current_database() and pid <> pg_backend_pid()""");
        runs.clear();

        until(() -> runs.size() > 3);
    }

    @Test
    void aSlotDoesNotWaitForAClockThatWasPutBack() {
        Config.StateServer state = (Config.StateServer) TestState.POSTGRES.fresh(scratch);
        node("before", state, Set.of(APP), slot -> {}).close();
        TestPostgres.execute(
                state.url().reveal(), "update qrtz_triggers set next_fire_time = next_fire_time + 3600000");

        node("after", state, Set.of(APP), slot -> {});

        until(() -> runs.stream().anyMatch(ran -> ran.node().equals("after")));
    }

    /** In a rolling upgrade, the nodes of that release still use their schedule. */
    @Test
    void runsBesideTheScheduleThatTheFirstReleaseStored() {
        Config.StateServer state = (Config.StateServer) TestState.POSTGRES.fresh(scratch);
        String url = state.url().reveal();
        Flyway.configure()
                .dataSource(url, null, null)
                .locations("db/shared", "db/postgres")
                .placeholders(Map.of("serial", "bigint generated by default as identity primary key"))
                .table("belfry_migrations")
                .target("3")
                .load()
                .migrate();
        TestPostgres.execute(url, """
                insert into qrtz_job_details values ('belfry', 'app PT0.1S', 'DEFAULT', null,
                    'dev.belfry.engine.schedule.Scheduler$Run', false, true, false, true, '');
                insert into qrtz_triggers values ('belfry', 'app PT0.1S', 'DEFAULT', 'app PT0.1S', 'DEFAULT', null,
                    1700000000100, 1700000000000, 5, 'WAITING', 'SLOT', 1700000000000, 0, null, -1, '');
                insert into qrtz_simprop_triggers values ('belfry', 'app PT0.1S', 'DEFAULT', 'PT0.1S', null, null,
                    0, 0, 0, 0, null, null, false, false)""");

        node("upgraded", state, Set.of(APP), slot -> {});

        until(() -> runs.size() > 2);
        List<String> jobs = ((StateDatabase) open.getLast())
                .read(handle -> handle.select("""
                                select concat_ws(' ', sched_name, job_name, job_class_name) from qrtz_job_details
                                join qrtz_triggers using (sched_name, job_name) where trigger_state <> 'ERROR'""").mapTo(String.class).list());
        assertThat(jobs)
                .as("a job class that moves needs a new ClusterStore.CLUSTER")
                .containsExactlyInAnyOrder(
                        "belfry app PT0.1S dev.belfry.engine.schedule.Scheduler$Run",
                        "belfry-2 app PT0.1S dev.belfry.engine.alerting.schedule.Scheduler$SlotJob");
    }

    private Scheduler node(String name, Config.State state, Set<Slot> slots, Consumer<Slot> work) {
        StateDatabase database = StateDatabase.open(state);
        open.push(database);
        Scheduler scheduler = new Scheduler(database, (slot, at) -> {
            runs.add(new Ran(name, slot, at, Instant.now()));
            work.accept(slot);
        });
        open.push(scheduler);
        scheduler.reconcile(slots);
        scheduler.start();
        return scheduler;
    }

    private void hangUnlessLogs(Slot slot) {
        if (!slot.equals(LOGS)) {
            release.join();
        }
    }

    private List<Instant> instants(Slot slot) {
        return runs.stream().filter(ran -> ran.slot().equals(slot)).map(Ran::at).toList();
    }

    private static void until(BooleanSupplier condition) {
        await().atMost(Duration.ofSeconds(30)).until(condition::getAsBoolean);
    }
}
