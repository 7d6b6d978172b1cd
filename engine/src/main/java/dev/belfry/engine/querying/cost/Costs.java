package dev.belfry.engine.querying.cost;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.bigquery.BigQuerySource;
import dev.belfry.rules.sql.Syntax;
import java.util.List;
import java.util.stream.IntStream;

/** Answers a {@link CostQuestion} in two scans, both of which the database condenses. */
public final class Costs {
    private static final int MOST_SIMULATED = 50;

    private Costs() {}

    /** Whether this kind of database keeps a history of its queries, so that no table need be named. */
    public static boolean hasOwnHistory(Syntax syntax) {
        return syntax == Syntax.SNOWFLAKE || syntax == Syntax.BIGQUERY;
    }

    /**
     * @throws IllegalArgumentException if the table is no query history, or lacks a column of {@code by}
     * @throws SourceException if the database fails
     */
    public static CostReport of(Source source, CostQuestion asked) {
        CostQuestion question = asked.overKnownMinutes(QueryHistory.latency(source, asked));
        if (source instanceof BigQuerySource bigQuery && question.table() == null) {
            return new BilledBytes(bigQuery, question).report();
        }
        QueryHistory history = QueryHistory.describe(source, question);
        List<RelativeCost.GroupMinutes> tallies =
                history.isEmpty() ? List.of() : new RelativeCost(history, question).read(source);
        Simulation simulation = new Simulation(question);
        if (!tallies.isEmpty()) {
            simulation.read(
                    source,
                    history,
                    tallies.stream()
                            .limit(MOST_SIMULATED)
                            .map(RelativeCost.GroupMinutes::values)
                            .toList());
        }
        List<CostReport.Group> groups = IntStream.range(0, tallies.size())
                .mapToObj(rank -> tallies.get(rank).group(rank < MOST_SIMULATED ? simulation.saving(rank) : null))
                .toList();
        return new CostReport(
                source.name(),
                question.from(),
                question.to(),
                question.autoSuspend().toSeconds(),
                history.keyNames(),
                groups,
                simulation.warehouses());
    }
}
