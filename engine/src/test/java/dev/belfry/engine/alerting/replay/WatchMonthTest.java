package dev.belfry.engine.alerting.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.criteria.EvaluationContext;
import dev.belfry.engine.querying.source.catalog.CatalogColumn;
import dev.belfry.engine.querying.watch.InMemoryWatchStore;
import dev.belfry.engine.querying.watch.SimulatedWarehouse;
import dev.belfry.engine.querying.watch.SimulatedWarehouse.Table;
import dev.belfry.engine.querying.watch.WatchNeed;
import dev.belfry.engine.querying.watch.Watcher;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.criteria.Watch;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.TableId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A month of 300 tables under one rule, from a start without any history. Times are minutes from a Monday's start. */
class WatchMonthTest {
    private static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
    private static final int HOUR = 60;
    private static final int DAY = 24 * HOUR;
    private static final int DAYS = 30;

    private record Event(int minute, int order, Runnable change) {}

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingInt(Event::minute).thenComparingInt(Event::order));
    private final Map<Table, Double> shareLoaded = new HashMap<>();
    private final List<String> planted = new ArrayList<>();
    private SimulatedWarehouse warehouse;
    private Random random;

    @ParameterizedTest
    @CsvSource({"1, true", "2, false"})
    void itPagesForTenFaultsAndAtMostThreeTimesBesides(long seed, boolean counters, @TempDir Path home)
            throws IOException {
        random = new Random(seed);
        warehouse = new SimulatedWarehouse(counters);
        buildTables();
        plantFaults();

        List<String> pages = live(home);

        assertThat(planted)
                .hasSize(10)
                .allMatch(fault -> pages.stream().anyMatch(page -> page.contains(fault)), pages.toString());
        assertThat(pages).hasSizeLessThanOrEqualTo(13);
        assertThat(warehouse.counts).isLessThan(100);
    }

    private List<String> live(Path home) throws IOException {
        Config config = SimulatedWarehouse.config(home);
        Monitor monitor = SimulatedWarehouse.monitor(config, "freshness, volume, schema");
        Watcher watcher = new Watcher(need -> warehouse, new InMemoryWatchStore(true), Watcher.Acknowledged.NONE);
        List<String> pages = new ArrayList<>();
        Replay replay = new Replay(
                config,
                List.of(monitor),
                START,
                (due, at, memories) -> {
                    while (!events.isEmpty()
                            && !START.plus(Duration.ofMinutes(events.peek().minute()))
                                    .isAfter(at)) {
                        events.poll().change().run();
                    }
                    var context = new EvaluationContext(monitor, at, memories.apply(monitor.id()));
                    var need = new WatchNeed(
                            monitor,
                            (Watch) monitor.what(),
                            at,
                            context.memory().succeededAt());
                    return context.judged(watcher.judge(need), "", Map.of());
                },
                (at, effects) -> effects.notices().stream()
                        .filter(notice -> notice.notification().event() == Notification.Event.TRIGGER)
                        .forEach(notice ->
                                pages.add(at + " " + notice.notification().summary())));
        replay.advanceTo(START.plus(Duration.ofDays(DAYS)));

        return pages;
    }

    private void buildTables() {
        tables("nightly", 90, (table, size) -> nights(minute -> load(table, minute, size)));
        tables("weekday", 20, (table, size) -> nights(minute -> load(table, minute, minute / DAY % 7 < 5 ? size : 0)));
        tables("weekly", 10, (table, size) -> nights(minute -> load(table, minute, minute / DAY % 7 == 6 ? size : 0)));
        tables("hourly", 45, (table, size) -> every(HOUR, 8, minute -> load(table, minute, size / 24)));
        tables(
                "stream",
                30,
                (table, size) ->
                        every(10, 5, minute -> load(table, minute, size / (minute / DAY % 7 < 5 ? 100 : 300))));
        tables("static", 20, (table, size) -> {});
        tables(
                "rebuilt",
                40,
                (table, size) -> nights(minute -> {
                    at(minute, () -> table.exists = false);
                    at(
                            minute + 1 + random.nextInt(12),
                            () -> table.create(size * 20 + minute / DAY * about(size / 10)));
                }),
                20);
        tables("reloaded", 18, (table, size) -> reloads(table, size, 1, 13), 20);
        tables("slow_reload", 2, (table, size) -> reloads(table, size, 35, 25), 20);
        tables("daily_parts", 13, (table, size) -> {
            every(HOUR, 8, minute -> load(table, minute, size / 24));
            nights(minute -> at(minute, () -> table.dropPartition(about(size), warehouse.counters)));
        });
        tables(
                "weekly_parts",
                12,
                (table, size) -> nights(minute -> {
                    load(table, minute, size);
                    at(
                            minute + random.nextInt(20),
                            () -> table.dropPartition(minute / DAY % 7 == 6 ? 7 * size : 0, warehouse.counters));
                }));
        assertThat(warehouse.tables).hasSize(300);
        at(16 * DAY + 14 * HOUR, warehouse::resetCounters);
        warehouse
                .tables
                .values()
                .forEach(table ->
                        at(random.nextInt(DAYS * DAY), () -> table.estimateError = 0.95 + random.nextDouble() / 10));
        at(
                9 * DAY,
                () -> table("nightly_9").columns = List.of(
                        new CatalogColumn("id", "bigint"),
                        new CatalogColumn("amount", "numeric"),
                        new CatalogColumn("note", "text")));
    }

    private void plantFaults() {
        stall("nightly_1", 18 * DAY, 30 * HOUR);
        stall("hourly_1", 20 * DAY + 9 * HOUR, 6 * HOUR);
        stall("stream_1", 22 * DAY + 13 * HOUR, 4 * HOUR);
        plant("reloaded_1", "volume", 12 * DAY + 15 * HOUR, Table::truncate);
        plant("static_1", "volume", 3 * DAY, table -> table.delete(table.rows * 7 / 10));
        plant("rebuilt_1", "schema", 5 * DAY + 12 * HOUR, table -> table.columns = table.columns.subList(0, 1));
        plant(
                "hourly_2",
                "schema",
                7 * DAY,
                table -> table.columns = List.of(table.columns.get(0), new CatalogColumn("amount", "text")));
        plant("static_2", "schema", 11 * DAY, table -> table.exists = false);
        misload("nightly_2", "volume", 3, 24 * DAY, DAY);
        misload("nightly_3", "volume", 0.2, 25 * DAY, DAY);
    }

    private interface Habit {
        void schedule(Table table, long rowsPerDay);
    }

    private void tables(String kind, int count, Habit habit) {
        tables(kind, count, habit, 100);
    }

    private void tables(String kind, int count, Habit habit, int daysOfRows) {
        for (int i = 0; i < count; i++) {
            Table table = new Table();
            long size = Math.round(Math.pow(10, 3.5 + 3 * random.nextDouble()));
            table.insert(daysOfRows * size);
            warehouse.tables.put(TableId.of("dw", kind + "_" + i), table);
            habit.schedule(table, size);
        }
    }

    /** At the table's own hour, up to 40 minutes late, and one night in twenty up to 70. */
    private void nights(IntConsumer run) {
        int usual = HOUR + random.nextInt(5 * HOUR);
        IntStream.range(0, DAYS)
                .forEach(day -> run.accept(day * DAY + usual + random.nextInt(random.nextInt(20) == 0 ? 70 : 40)));
    }

    private void every(int minutes, int jitter, IntConsumer run) {
        for (int minute = random.nextInt(minutes); minute < DAYS * DAY; minute += minutes) {
            run.accept(minute + random.nextInt(jitter));
        }
    }

    private void reloads(Table table, long size, int leastMinutes, int moreMinutes) {
        nights(minute -> {
            at(minute, table::truncate);
            at(minute + leastMinutes + random.nextInt(moreMinutes), () -> table.insert(size * 20 + about(size)));
        });
    }

    private void load(Table table, int minute, long rows) {
        at(minute, () -> table.insert(Math.round(shareLoaded.getOrDefault(table, 1.0) * about(rows))));
    }

    private long about(long rows) {
        return Math.round(rows * Math.exp(0.1 * random.nextGaussian()));
    }

    private void stall(String name, int minute, int minutes) {
        misload(name, "freshness", 0, minute, minutes);
    }

    private void misload(String name, String check, double share, int minute, int minutes) {
        plant(name, check, minute, table -> shareLoaded.put(table, share));
        at(minute + minutes, () -> shareLoaded.remove(table(name)));
    }

    private void plant(String name, String check, int minute, Consumer<Table> fault) {
        planted.add("table=dw." + name + ", check=" + check);
        at(minute, () -> fault.accept(table(name)));
    }

    private void at(int minute, Runnable change) {
        events.add(new Event(minute, events.size(), change));
    }

    private Table table(String name) {
        return warehouse.tables.get(TableId.of("dw", name));
    }
}
