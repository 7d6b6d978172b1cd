package dev.belfry.engine.querying.watch;

import dev.belfry.engine.querying.criteria.rhythm.Loads;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.catalog.Catalog;
import dev.belfry.engine.querying.source.catalog.CatalogTable;
import dev.belfry.engine.querying.source.catalog.Catalogs;
import dev.belfry.engine.querying.source.catalog.Load;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.model.TableId;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Reads what {@code watch} needs from a database. */
public record SqlWatchedSource(Source source, Catalog catalog) implements WatchedSource {
    /** The past of a larger table is not read on a row store, which may have to scan all of it. */
    private static final long MOST_ROWS_SCANNED = 20_000_000;

    private static final int MOST_LOADS = 100_000;

    public static WatchedSource of(Sources sources, String name) {
        return new SqlWatchedSource(sources.get(name), Catalogs.require(sources, name));
    }

    @Override
    public long count(TableId table) {
        List<Long> count = new ArrayList<>();
        source.queryUnlessLocked("SELECT COUNT(*) FROM " + sql(table), 1, row -> count.add(number(row, 0)));
        return count.get(0);
    }

    @Override
    public List<Load> loads(CatalogTable table, String column, ZoneId zone, Instant from, Instant until) {
        Dialect dialect = source.dialect();
        if (dialect.hasIndexes() && Objects.requireNonNullElse(table.rows(), 0L) > MOST_ROWS_SCANNED) {
            return List.of();
        }
        String time = dialect.syntax().quote(column);
        Column.Kind kind = source.queryUnlessLocked(
                        "SELECT " + time + " FROM " + sql(table.id()) + " WHERE 1 = 0", 0, row -> {})
                .get(0)
                .kind();
        if (kind != Column.Kind.INSTANT && kind != Column.Kind.WALL_CLOCK) {
            return List.of();
        }
        boolean zoned = kind == Column.Kind.INSTANT;
        String micros = dialect.epochMicros(time, kind);
        String sql = "SELECT MAX(%s), COUNT(*) FROM %s WHERE %s BETWEEN %s AND %s GROUP BY %s"
                .formatted(
                        micros,
                        sql(table.id()),
                        time,
                        dialect.literal(zoned ? from : LocalDateTime.ofInstant(from, zone)),
                        dialect.literal(zoned ? until : LocalDateTime.ofInstant(until, zone)),
                        dialect.floorDiv(micros, TimeUnit.MINUTES.toMicros(Loads.SLOT_MINUTES)));
        List<Load> loads = new ArrayList<>();
        source.queryUnlessLocked(sql, MOST_LOADS, row -> {
            Instant at = zoned
                    ? Instant.EPOCH.plus(number(row, 0), ChronoUnit.MICROS)
                    : LocalDate.EPOCH
                            .atStartOfDay()
                            .plus(number(row, 0), ChronoUnit.MICROS)
                            .atZone(zone)
                            .toInstant();
            loads.add(new Load(at, number(row, 1), 0));
        });
        return loads;
    }

    private String sql(TableId table) {
        return table.spelled(source.dialect().syntax()::quote);
    }

    private static long number(ResultRow row, int column) {
        return ((Number) Objects.requireNonNull(row.value(column))).longValue();
    }
}
