package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.catalog.CatalogColumn;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import dev.belfry.engine.querying.source.catalog.ChangeToken;
import dev.belfry.engine.querying.source.catalog.Load;
import dev.belfry.engine.querying.source.catalog.Namespace;
import dev.belfry.engine.querying.watch.PastReader;
import dev.belfry.engine.querying.watch.WatchedSource;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A test's tables at one instant, as a catalog. A row whose load time is still to come has not arrived. */
final class TimelineCatalog implements Catalog, WatchedSource {
    private final Map<TableId, String> names = new HashMap<>();
    private final Map<String, TestRows> tables;
    private final Instant at;
    private final @Nullable Which which;
    private final Consumer<String> tableRead;

    /** @param which says where load times are; null if they do not matter */
    TimelineCatalog(Map<String, TestRows> tables, Instant at, @Nullable Which which, Consumer<String> tableRead) {
        this.tables = tables;
        this.at = at;
        this.which = which;
        this.tableRead = tableRead;
        tables.keySet().stream()
                .filter(name -> !name.equals(RuleTest.QUERY))
                .forEach(name -> names.put(Names.tableId(Syntax.DUCKDB, name), name));
    }

    @Override
    public Catalog catalog() {
        return this;
    }

    @Override
    public Namespace namespace() {
        return new Namespace(null, null);
    }

    @Override
    public List<CatalogTable> tables(TableGlobs globs) {
        return names.keySet().stream()
                .filter(id -> globs.matches(id, null))
                .map(id -> {
                    tableRead.accept(Objects.requireNonNull(names.get(id)));
                    long count = count(id);
                    ChangeToken token = ChangeToken.ofVersion(rows(id).writes() + " " + count);
                    return CatalogTable.of(id, count, token);
                })
                .toList();
    }

    @Override
    public Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> listed) {
        Map<TableId, List<CatalogColumn>> columns = new HashMap<>();
        listed.forEach(table -> columns.put(
                table.id(),
                rows(table.id()).columns().stream()
                        .map(column -> new CatalogColumn(column.name(), CellTypes.nameOf(column)))
                        .toList()));
        return columns;
    }

    @Override
    public long count(TableId table) {
        TestRows rows = rows(table);
        long toCome = which == null
                ? 0
                : PastReader.loadTime(
                                which, rows.columns().stream().map(Column::name).toList())
                        .stream()
                        .flatMap(column -> times(rows, column, which.zone()))
                        .filter(at::isBefore)
                        .count();
        return rows.rows().size() - toCome;
    }

    @Override
    public List<Load> loads(CatalogTable table, String column, ZoneId zone, Instant from, Instant until) {
        return times(rows(table.id()), column, zone)
                .filter(time -> !time.isBefore(from) && !time.isAfter(until))
                .map(time -> new Load(time, 1, 0))
                .toList();
    }

    private TestRows rows(TableId table) {
        return Objects.requireNonNull(tables.get(names.get(table)));
    }

    private static Stream<Instant> times(TestRows rows, String column, ZoneId zone) {
        int place = rows.columns().stream().map(Column::name).toList().indexOf(column);
        return rows.rows().stream().flatMap(row -> {
            Object cell = row.get(place);
            return cell instanceof LocalDateTime clock
                    ? Stream.of(clock.atZone(zone).toInstant())
                    : cell instanceof Instant time ? Stream.of(time) : Stream.empty();
        });
    }
}
