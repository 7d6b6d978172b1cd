package dev.belfry.engine.querying.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.engine.querying.source.TestTrino;
import dev.belfry.rules.criteria.Freshness;
import dev.belfry.rules.criteria.SqlPredicate;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.model.Who;
import dev.belfry.rules.model.Wording;
import dev.belfry.rules.time.Schedule;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.jspecify.annotations.Nullable;

/** Every plan gives what each monitor's own plain query gives. The plain query is written here, not by the planner. */
class FusionLawTest {
    private static final Instant START = Instant.parse("2024-03-02T12:00:00Z");
    private static final Duration LATENESS = Duration.ofMinutes(10);
    private static final String TABLE =
            "create table runs(tenant text, job integer, team %s, code char(3), status text,"
                    + " n integer, x double precision, ts timestamptz)";
    private static final List<String> MEASURES = List.of(
            "count(*)",
            "count(n)",
            "sum(n)",
            "min(n)",
            "max(n)",
            "avg(n)",
            "avg(x)",
            "sum(n) / count(*)",
            "max(n) - min(n)",
            "100.0 * count(*) filter (where n is null) / count(*)",
            "coalesce(sum(x), 0) * 1.0 / nullif(count(n), 0)",
            "avg(case when status = 'bad' then 1 else 0 end)",
            "count(distinct status)",
            "round(avg(n), 1)",
            "percentile_cont(0.5) within group (order by n)",
            "sum(count(*)) over () * 0 + count(*)");
    private static final List<String> CONDITIONS = List.of(
            "status = 'ok'",
            "status = 'bad'",
            "n > 5",
            "n is null",
            "n between 2 and 7",
            "(status = 'bad' or n = 3)",
            "status = 'ok' or n = 4",
            "not status = 'ok'",
            "case when n > 1 and n < 8 then true else false end",
            "n in (select 1 union all select 2 where 1 = 1 and 2 = 2)");

    private record Case(Monitor monitor, @Nullable String measure, Duration window) {}

    @Property(tries = 6, seed = "4", shrinking = ShrinkingMode.OFF)
    void onDuckDb(@ForAll long seed) {
        holds(
                new Warehouse(Warehouse.Kind.DUCKDB, TABLE.formatted("varchar collate nocase")),
                sql -> sql,
                new Random(seed));
    }

    @Property(tries = 10, seed = "4", shrinking = ShrinkingMode.OFF)
    void onPostgres(@ForAll long seed) {
        holds(
                new Warehouse(Warehouse.Kind.POSTGRES, "create extension citext;" + TABLE.formatted("citext")),
                sql -> sql,
                new Random(seed));
    }

    /** Trino compares no number with a string, and has no exact percentile. */
    @Property(tries = 1, seed = "4", shrinking = ShrinkingMode.OFF)
    void onTrino(@ForAll long seed) {
        assumeTrue(TestTrino.isRunning());
        holds(
                new Warehouse(TestSources.writable(
                        TestTrino.config("db", "memory", TestTrino.respelled(TABLE.formatted("text"))))),
                sql -> TestTrino.respelled(sql)
                        .replaceAll("job = '0(\\d)'", "job = $1")
                        .replaceAll("1\\.0 /", "1e0 /")
                        .replace("100.0 *", "100e0 *")
                        .replace("percentile_cont(0.5) within group (order by n)", "bitwise_xor_agg(n)"),
                new Random(seed));
    }

    private static void holds(Warehouse warehouse, UnaryOperator<String> respell, Random random) {
        try (warehouse) {
            warehouse.execute(respell.apply(rows(random, 500, START.minus(Duration.ofHours(5)), 305)));
            List<Case> cases = cases(random, respell);
            Instant at = START;
            for (int evaluation = 0; evaluation < 4; evaluation++) {
                compare(warehouse, cases, at, respell);
                warehouse.execute(respell.apply(rows(random, 30, at.minus(LATENESS), 40)));
                at = at.plusSeconds(30L * (1 + random.nextInt(40)));
            }
            assertThat(warehouse.readings.brokenPromises(at)).isEmpty();
            assertThat(warehouse.refusals).isEmpty();
        }
    }

    /** On half minutes, as the evaluations are, so that many lie on a boundary. */
    private static String rows(Random random, int count, Instant from, int minutes) {
        return IntStream.range(0, count)
                .mapToObj(i -> "(%s, %s, %s, %s, %s, %s, %s, '%s')"
                        .formatted(
                                orNull(random, "'t" + random.nextInt(5) + "'"),
                                orNull(random, random.nextInt(4)),
                                orNull(random, pick(random, List.of("'red'", "'Red'", "'blue'", "'green'"))),
                                orNull(random, pick(random, List.of("'a'", "'b '", "'7'"))),
                                orNull(random, pick(random, List.of("'ok'", "'ok'", "'bad'"))),
                                orNull(random, random.nextInt(10)),
                                orNull(random, random.nextInt(1_000) / 7.0),
                                from.plusSeconds(30L * random.nextInt(2 * minutes))))
                .collect(Collectors.joining(", ", "insert into runs values ", ""));
    }

    /** A few shapes, each written for many tenants, jobs or teams. */
    private static List<Case> cases(Random random, UnaryOperator<String> respell) {
        List<Supplier<String>> selectors = List.of(
                () -> "tenant = 't%d' and job = %d".formatted(random.nextInt(6), random.nextInt(5)),
                () -> "job = '0%d' and (TENANT = 't%d')".formatted(random.nextInt(5), random.nextInt(6)),
                () -> "team = '%s' and job = %d"
                        .formatted(pick(random, List.of("RED", "Blue", "green")), random.nextInt(5)),
                () -> "team = '%s' and job = %d"
                        .formatted(pick(random, List.of("red", "RED", "blue")), random.nextInt(5)),
                () -> "code = '%s' and job = %d".formatted(pick(random, List.of("a ", "b", "7")), random.nextInt(5)),
                () -> "1 = 1");
        Supplier<String> favourite = pick(random, selectors);
        List<Case> cases = new ArrayList<>();
        for (int shape = 0; shape < 8; shape++) {
            Supplier<String> selector = random.nextBoolean() ? favourite : pick(random, selectors);
            String more = random.nextBoolean() ? "" : " and " + pick(random, CONDITIONS);
            List<String> by = pick(random, List.of(List.of(), List.of(), List.of("status"), List.of("job", "tenant")));
            String measure = random.nextInt(3) == 0 ? null : respell.apply(pick(random, MEASURES));
            String predicate = measure == null && random.nextBoolean() ? pick(random, CONDITIONS) : null;
            Duration window = Duration.ofMinutes(pick(random, List.of(20, 200, 240, 240)));
            boolean appendOnly = random.nextBoolean();
            for (int i = pick(random, List.of(1, 3, 16, 16)); i > 0; i--) {
                cases.add(new Case(
                        monitor(cases.size(), respell.apply(selector.get()) + more, by, appendOnly, predicate),
                        measure,
                        window));
            }
        }
        return cases;
    }

    private static void compare(Warehouse warehouse, List<Case> cases, Instant at, UnaryOperator<String> respell) {
        List<Request<?, ?>> requests =
                cases.stream().<Request<?, ?>>map(each -> request(each, at)).toList();
        warehouse.readings.at(at, runner -> runner).answer(requests);
        for (int i = 0; i < cases.size(); i++) {
            Map<List<String>, String> planned = new HashMap<>();
            ((Map<?, ?>) requests.get(i).reading())
                    .forEach((key, value) -> planned.put(((Key) key).values(), spelled(value)));
            Case each = cases.get(i);
            assertThat(planned)
                    .as("%s of %s at %s", each.measure(), each.monitor(), at)
                    .isEqualTo(alone(warehouse, each, at, respell));
        }
    }

    private static Request<?, ?> request(Case each, Instant at) {
        Span span = new Span(at.minus(each.window()), at);
        if (each.measure() != null) {
            return new Request<>(new Need.Aggregate(each.monitor(), span, each.measure()));
        }
        return each.monitor().what() instanceof SqlPredicate
                ? new Request<>(new Need.Matches(each.monitor(), span))
                : new Request<>(new Need.Newest(each.monitor(), span));
    }

    private static Map<List<String>, String> alone(
            Warehouse warehouse, Case each, Instant at, UnaryOperator<String> respell) {
        Which which = each.monitor().which();
        String keys = String.join(", ", which.keyNames());
        String condition = each.monitor().what() instanceof SqlPredicate sql ? sql.condition() : null;
        String values = each.measure() != null
                ? each.measure().replace("sum(n) /", "sum(n) * 1.0 /")
                : condition != null ? "count(*), max(ts)" : "max(ts)";
        String sql = "select %s from runs where (%s) and (%s) and ts >= '%s' and ts < '%s' %s having count(*) > 0"
                .formatted(
                        keys.isEmpty() ? values : keys + ", " + values,
                        which.where(),
                        Objects.requireNonNullElse(condition, "true"),
                        at.minus(each.window()),
                        at,
                        keys.isEmpty() ? "" : "group by " + keys);
        int first = which.by().size();
        Map<List<String>, String> groups = new HashMap<>();
        warehouse
                .source()
                .query(
                        respell.apply(sql),
                        1_000,
                        row -> groups.put(
                                Sql.texts(row, 0, first),
                                condition == null
                                        ? spelled(row.value(first))
                                        : row.text(first) + " " + row.text(first + 1)));
        return groups;
    }

    /** To nine digits, since floating-point sums depend on the order of the rows. */
    private static String spelled(@Nullable Object value) {
        if (value instanceof Optional<?> optional) {
            return spelled(optional.orElse(null));
        }
        if (value instanceof Need.Match match) {
            return match.count() + " " + match.newest();
        }
        return String.valueOf(ResultRow.spell(
                value instanceof Number number ? new BigDecimal(number.toString(), new MathContext(9)) : value));
    }

    private static Monitor monitor(
            int number, String where, List<String> by, boolean appendOnly, @Nullable String predicate) {
        List<Named> keys = by.stream().map(name -> new Named(name, name)).toList();
        return new Monitor(
                new MonitorId("m" + number, "db", Key.EMPTY),
                new Origin("rules.yaml", 1, "", null),
                new Which(
                        new Which.Table("runs"),
                        "ts",
                        ZoneOffset.UTC,
                        where,
                        keys,
                        null,
                        Duration.ofDays(7),
                        LATENESS,
                        appendOnly),
                predicate == null ? new Freshness(Limits.none()) : new SqlPredicate(predicate, null, false),
                Who.always(List.of()),
                new Schedule.Every(Duration.ofMinutes(1)),
                ZoneOffset.UTC,
                null,
                Severity.CRITICAL,
                Monitor.NoData.HOLD,
                Lifecycle.DEFAULT,
                Wording.NONE);
    }

    private static Object orNull(Random random, Object value) {
        return random.nextInt(10) == 0 ? "null" : value;
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
