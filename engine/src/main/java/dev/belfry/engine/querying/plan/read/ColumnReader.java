package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.source.Column;
import java.util.List;

/** Reads the names and types of a table's columns, without a scan. */
final class ColumnReader {
    private ColumnReader() {}

    static void read(Request<HistoryNeed.Columns, List<HistoryNeed.Field>> request, MonitorTable table, Batch batch) {
        batch.alone(
                request,
                () -> table.query(table.overNoRows("*"), 0, Statement.Purpose.DESCRIBE, row -> {}).stream()
                        .map(ColumnReader::field)
                        .toList());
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
