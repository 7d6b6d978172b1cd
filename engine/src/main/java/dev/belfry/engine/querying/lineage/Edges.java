package dev.belfry.engine.querying.lineage;

import dev.belfry.rules.model.TableId;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one reading of lineage gave, with the tables named as they were there. */
public record Edges(List<Edge> edges, List<Dashboard> dashboards) {
    public static final int MOST = 200_000;
    public static final Edges NONE = new Edges(List.of(), List.of());

    /** @param seen for an edge that is known only from a statement that ran, the last day on which one did */
    public record Edge(
            TableId upstream, TableId downstream, @Nullable LocalDate seen) {
        public static Edge of(TableId upstream, TableId downstream) {
            return new Edge(upstream, downstream, null);
        }
    }

    /** Any of dbt's exposures: a dashboard, a notebook or an application. */
    public record Dashboard(String name, @Nullable String url, List<TableId> reads) {}

    public static Edges of(List<Edge> edges) {
        return new Edges(edges, List.of());
    }
}
