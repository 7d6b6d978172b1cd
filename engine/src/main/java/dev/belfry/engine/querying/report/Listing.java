package dev.belfry.engine.querying.report;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.criteria.SqlPredicate;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Who;
import dev.belfry.rules.model.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a report on one source: by key, newest first, and one more than a report holds. */
record Listing(Monitor monitor, Span span) implements Need<Notification.Table> {
    private static final int LONGEST_CELL = 1_000;
    private static final int ROWS_READ = ReportDraft.MOST_ROWS + 1;

    /** Rows are read on behalf of a monitor, so a report stands in as one that matches them all. */
    static Listing of(Report report, Report.RowList rows, String source, Period period) {
        Monitor monitor = new Monitor(
                new MonitorId(report.name(), source, Key.EMPTY),
                report.origin(),
                rows.which(),
                new SqlPredicate("1 = 1", report.window(), false),
                Who.always(report.who()),
                report.schedule(),
                report.timezone(),
                null,
                Severity.INFO,
                Monitor.NoData.OK,
                Lifecycle.DEFAULT,
                new Wording(null, null, null, null, Map.of(), rows.show(), List.of()));
        return new Listing(monitor, new Span(period.start(), period.end()));
    }

    static void read(Request<Listing, Notification.Table> request, MonitorTable table, Batch batch) {
        batch.alone(request, () -> request.need().read(table));
    }

    private Notification.Table read(MonitorTable table) {
        List<Named> show = monitor.wording().show();
        List<List<@Nullable String>> rows = new ArrayList<>();
        List<Column> columns = table.query(sql(table, show), ROWS_READ, row -> rows.add(cells(row)));
        return new Notification.Table(
                "Rows",
                show.isEmpty()
                        ? columns.stream().map(Column::name).toList()
                        : show.stream().map(Named::name).toList(),
                rows);
    }

    private String sql(MonitorTable table, List<Named> show) {
        List<String> order = new ArrayList<>(table.keys());
        if (table.which().time() != null) {
            order.add(table.time().sql() + " DESC");
        }
        String select = "SELECT %s\n%s%s"
                .formatted(
                        show.isEmpty()
                                ? "*"
                                : Sql.aliased(show.stream().map(Named::sql).toList()),
                        table.rows(span),
                        order.isEmpty() ? "" : "\nORDER BY " + String.join(", ", order));
        return table.dialect().limit(select, ROWS_READ);
    }

    private static List<@Nullable String> cells(ResultRow row) {
        List<@Nullable String> cells = Sql.texts(row, 0, row.columns().size());
        cells.replaceAll(cell -> cell == null ? null : Words.shortened(cell, LONGEST_CELL));
        return cells;
    }
}
