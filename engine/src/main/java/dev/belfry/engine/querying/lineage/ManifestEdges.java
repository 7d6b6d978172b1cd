package dev.belfry.engine.querying.lineage;

import dev.belfry.engine.querying.dbt.Manifest;
import dev.belfry.engine.querying.dbt.ManifestReader;
import dev.belfry.engine.querying.dbt.Relations;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The edges and exposures of a dbt project. */
public final class ManifestEdges {
    private final Manifest manifest;
    private final Map<String, TableId> tables = new TreeMap<>();

    private ManifestEdges(Manifest manifest, Relations relations) {
        this.manifest = manifest;
        manifest.models().forEach((id, model) -> {
            if (model.relation() != null) {
                tables.put(id, relations.id(model));
            }
        });
    }

    /** @throws IllegalArgumentException with what is wrong with the file */
    public static Edges read(Path file, Syntax syntax) {
        ManifestEdges project = new ManifestEdges(ManifestReader.read(file), new Relations(syntax));
        List<Edges.Edge> edges = new ArrayList<>();
        project.tables.forEach((id, table) -> {
            project.tablesBehind(project.parentsOf(id)).forEach(parent -> edges.add(Edges.Edge.of(parent, table)));
            if (edges.size() > Edges.MOST) {
                throw new IllegalArgumentException(file + " has more than 200,000 edges");
            }
        });
        return new Edges(
                edges,
                project.manifest.exposures().stream()
                        .map(one -> new Edges.Dashboard(one.label(), one.url(), project.tablesBehind(one.parents())))
                        .toList());
    }

    /** An ephemeral model has no table, and stands for those that it reads. */
    private List<TableId> tablesBehind(List<String> ids) {
        List<TableId> found = new ArrayList<>();
        List<String> queue = new ArrayList<>(ids);
        Set<String> seen = new HashSet<>(ids);
        for (int i = 0; i < queue.size(); i++) {
            TableId table = tables.get(queue.get(i));
            if (table != null) {
                found.add(table);
            } else {
                parentsOf(queue.get(i)).stream().filter(seen::add).forEach(queue::add);
            }
        }
        return found;
    }

    private List<String> parentsOf(String id) {
        Manifest.Model model = manifest.models().get(id);
        return model == null ? List.of() : model.parents();
    }
}
