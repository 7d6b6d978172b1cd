package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.querying.lineage.Edges;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.engine.querying.lineage.ManifestEdges;
import dev.belfry.engine.querying.lineage.QueryEdges;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.config.LineageConfig;
import dev.belfry.rules.config.SourceConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The lineage of a test: its own, or else as much of the source's as can be had without the database. */
final class TestLineage {
    private final Map<String, Edges> manifests = new ConcurrentHashMap<>();

    /**
     * @param standIn what runs the test's SQL
     * @param inlined puts the test's rows into a statement
     */
    Lineage of(RuleTest test, SourceConfig source, Source standIn, UnaryOperator<String> inlined) {
        List<Edges> edges = new ArrayList<>();
        LineageConfig config = source.lineage();
        if (test.lineage() != null) {
            edges.add(test.lineage());
        } else {
            Path manifest = config.dbt();
            if (manifest != null && Files.exists(manifest)) {
                try {
                    edges.add(manifests.computeIfAbsent(
                            source.name(), name -> ManifestEdges.read(manifest, source.syntax())));
                } catch (IllegalArgumentException e) {
                    throw new SourceException(SourceException.Kind.STATEMENT, String.valueOf(e.getMessage()));
                }
            }
            if (config.query() != null) {
                edges.add(ofQuery(standIn, inlined.apply(config.query())));
            }
        }
        return new Lineage(standIn.dialect().syntax(), new Graph(Graph.UNKNOWN, edges));
    }

    /** Most tests are not about lineage, and give no rows for its query. */
    private static Edges ofQuery(Source standIn, String sql) {
        try {
            return QueryEdges.read(standIn, sql);
        } catch (SourceException | IllegalArgumentException e) {
            return Edges.NONE;
        }
    }
}
