package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.querying.evaluate.Families;
import dev.belfry.engine.querying.evaluate.TableRows;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.LineageConfig;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs rule tests. Every source is an empty DuckDB, except the one that is live. */
public final class TestRunner implements AutoCloseable {
    private static final Map<String, String> HINT_BY_ERROR = new TreeMap<>(Map.of(
            "(Table with name \\S+|Catalog \\S+|schema \\S+) does not exist", "give the table's rows under \"tables\"",
            "Referenced column \\S+ (was )?not found", "a test's table has only the columns that its rows name",
            "Function with name|Parser Error", "for SQL that DuckDB lacks, use --source"));

    private static final Pattern DUCKDB_JARGON =
            Pattern.compile("(Binder|Catalog) Error: | in FROM clause!.*| because schema \\S+ does not exist\\.");

    private final Config config;

    private final @Nullable String live;
    private final Sources sources;
    private final JavaPredicates java;
    private final TestLineage lineage = new TestLineage();

    /** @param live the source whose monitors are tested on that source itself */
    public TestRunner(Config config, @Nullable String live) {
        this.config = config;

        this.live = live;
        this.sources = new Sources(withStandIns(config, live));
        this.java = new JavaPredicates(config.plugins());
    }

    /** Safe to call from many threads. */
    public TestResult run(RuleTest test) {
        Set<String> unread = new ConcurrentSkipListSet<>(
                test.tables().firstEntry().getValue().keySet());
        try {
            List<Monitor> monitors = monitors(test, unread::remove);
            List<String> differences = new TestRun(
                            test,
                            config,
                            new MonitorIndex(monitors, lineage(test, monitors, unread::remove)),
                            sources,
                            java,
                            unread::remove)
                    .run();
            return new TestResult(
                    test,
                    Stream.concat(slip(test, monitors, unread).stream(), differences.stream())
                            .toList(),
                    false);
        } catch (SourceException e) {
            return new TestResult(
                    test,
                    List.of(explained(String.valueOf(e.getMessage()))),
                    e.kind() != SourceException.Kind.STATEMENT);
        }
    }

    /** With a slip in a table's name, a test on the source would judge the real rows and not its own. */
    private Optional<String> slip(RuleTest test, List<Monitor> monitors, Set<String> unread) {
        if (live == null || unread.isEmpty()) {
            return Optional.empty();
        }
        RowInliner inlining = new RowInliner(
                sources.get(live).dialect(),
                TestRows.on(live, test.tables().firstEntry().getValue(), name -> {}),
                name -> {});
        return monitors.stream()
                .filter(monitor ->
                        monitor.source().equals(live) && monitor.which().from() instanceof Which.Table)
                .map(monitor -> monitor.which().from().sql())
                .filter(table -> inlining.into("SELECT 1 FROM " + table).equals("SELECT 1 FROM " + table))
                .findFirst()
                .map(table -> "nothing reads the rows given for " + String.join(", ", unread) + ", while " + table
                        + " has none and is read from the source; check the names");
    }

    private static String explained(String cause) {
        return HINT_BY_ERROR.entrySet().stream()
                .filter(hint -> Pattern.compile(hint.getKey()).matcher(cause).find())
                .findFirst()
                .map(hint -> DUCKDB_JARGON.matcher(cause).replaceAll("") + " (" + hint.getValue() + ")")
                .orElse(cause);
    }

    @Override
    public void close() {
        sources.close();
    }

    private List<Monitor> monitors(RuleTest test, Consumer<String> tableRead) {
        List<Monitor> monitors = new ArrayList<>();
        for (RuleSet own : test.monitors().values()) {
            onOneSource(test, own.monitors(), Monitor::source).ifPresent(monitors::add);
            onOneSource(test, own.families(), Family::source)
                    .ifPresent(family -> monitors.addAll(instances(family, test, tableRead)));
        }
        return monitors.stream()
                .map(monitor -> monitor.what().withEachSide(monitor, this::translated))
                .map(monitor -> withQueryRows(monitor, test))
                .toList();
    }

    private <T> Optional<T> onOneSource(RuleTest test, List<T> copies, Function<T, String> source) {
        String wanted = test.source() != null ? test.source() : live;
        return copies.stream()
                .filter(copy -> source.apply(copy).equals(wanted))
                .findFirst()
                .or(() -> copies.stream().findFirst());
    }

    private List<Monitor> instances(Family family, RuleTest test, Consumer<String> tableRead) {
        List<Map<String, @Nullable String>> rows =
                test.forEach() != null ? test.forEach() : rows(inlined(family, test, tableRead));
        Family.Instances instances = family.expander().expand(rows);
        if (rows.isEmpty() || !instances.badRows().isEmpty()) {
            throw new SourceException(
                    SourceException.Kind.STATEMENT,
                    family.name() + ": for_each gave "
                            + (rows.isEmpty()
                                    ? "no rows"
                                    : "a bad row: " + instances.badRows().get(0).cause()));
        }
        return instances.monitors();
    }

    private List<Map<String, @Nullable String>> rows(Family family) {
        try {
            return Families.rows(family, sources);
        } catch (SourceException e) {
            throw new SourceException(
                    e.kind(),
                    family.name() + ": for_each failed, and the test gives no \"for_each\" rows in its place: "
                            + e.getMessage());
        }
    }

    private Family inlined(Family family, RuleTest test, Consumer<String> tableRead) {
        if (family.rows() instanceof Family.Tables wanted) {
            Catalog catalog = new TimelineCatalog(
                    TestRows.on(wanted.source(), test.tables().firstEntry().getValue(), tableRead),
                    test.from(),
                    null,
                    tableRead);
            return family.with(new Family.Listed(TableRows.read(wanted, catalog, Syntax.DUCKDB)));
        }
        return family.rows() instanceof Family.Queried query
                ? family.with(new Family.Queried(query.source(), inlined(query.source(), query.sql(), test, tableRead)))
                : family;
    }

    private String inlined(String source, String sql, RuleTest test, Consumer<String> tableRead) {
        return new RowInliner(
                        sources.get(source).dialect(),
                        TestRows.on(source, test.tables().firstEntry().getValue(), tableRead),
                        tableRead)
                .into(translator(source).map(to -> to.of(sql)).orElse(sql));
    }

    private Map<String, Lineage> lineage(RuleTest test, List<Monitor> monitors, Consumer<String> tableRead) {
        Map<String, Lineage> bySource = new HashMap<>();
        for (SourceConfig source : config.sources().values()) {
            String name = source.name();
            if ((test.lineage() != null || !source.lineage().equals(LineageConfig.NONE))
                    && monitors.stream().anyMatch(monitor -> monitor.source().equals(name))) {
                bySource.put(
                        name, lineage.of(test, source, sources.get(name), sql -> inlined(name, sql, test, tableRead)));
            }
        }
        return bySource;
    }

    private static Monitor withQueryRows(Monitor monitor, RuleTest test) {
        Which.From from = monitor.which().from();
        if (test.tables().firstEntry().getValue().containsKey(RuleTest.QUERY)
                && (from instanceof Which.Query || from instanceof Which.Show)) {
            Which.From given = from instanceof Which.Show
                    ? new Which.Show("SELECT * FROM " + RuleTest.QUERY)
                    : new Which.Table(RuleTest.QUERY);
            return monitor.with(monitor.which().with(given), monitor.what());
        }
        if (from instanceof Which.Show) {
            throw new SourceException(
                    SourceException.Kind.STATEMENT, monitor.name() + " reads a SHOW; give its rows under \"query\"");
        }
        return monitor;
    }

    private Monitor translated(Monitor monitor) {
        return translator(monitor.source()).map(to -> to.of(monitor)).orElse(monitor);
    }

    private Optional<DuckDbTranslator> translator(String source) {
        return Optional.ofNullable(config.sources().get(source))
                .filter(real -> !source.equals(live))
                .map(real -> new DuckDbTranslator(real.syntax()));
    }

    private static Config withStandIns(Config config, @Nullable String live) {
        Map<String, SourceConfig> sources = new HashMap<>(config.sources());
        sources.replaceAll((name, real) -> name.equals(live)
                ? real
                : new SourceConfig(
                        name,
                        Syntax.DUCKDB,
                        real.timeout(),
                        4,
                        false,
                        List.of(),
                        Deferred.of(new SourceConfig.DuckDb(Map.of(), null, Map.of()))));
        return config.withSources(sources);
    }
}
