package dev.belfry.engine.querying.plan.history;

import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.source.Column;
import java.util.List;

/** Reads the names and types of a table's columns, without a scan. */
final class ColumnReader {
    private final ReplayHorizon horizon;
    private final MonitorCache<List<HistoryNeed.Field>> cache = new MonitorCache<>();

    ColumnReader(ReplayHorizon horizon) {
        this.horizon = horizon;
    }

    List<HistoryNeed.Field> read(HistoryNeed.Columns need, Table table) {
        List<HistoryNeed.Field> kept = cache.get(need.monitor());
        if (kept != null && horizon.isSettled(table)) {
            return kept;
        }

        List<Column> columns = table.query(table.overNoRows("*"), 0, Statement.Purpose.DESCRIBE, row -> {});
        return cache.put(
                need.monitor(), columns.stream().map(ColumnReader::field).toList());
    }

    private static HistoryNeed.Field field(Column column) {
        String family = switch (column.kind()) {
            case TEXT -> "text";
            case DECIMAL, FLOAT -> "number";
            case BOOLEAN -> "boolean";
            case INSTANT, WALL_CLOCK -> "timestamp";
            case DATE -> "date";
            case OTHER -> "other";
        };
        return new HistoryNeed.Field(column.name(), column.type(), family);
    }
}
