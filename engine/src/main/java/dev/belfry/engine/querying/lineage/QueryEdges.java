package dev.belfry.engine.querying.lineage;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TextLimit;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The edges that the operator's own statement gives. */
public final class QueryEdges {
    private static final int MOST_CHARACTERS = 50_000_000;

    private QueryEdges() {}

    public static Edges read(Source source, String sql) {
        Syntax syntax = source.dialect().syntax();
        List<Edges.Edge> edges = new ArrayList<>();
        source.query(sql, Edges.MOST, new TextLimit(MOST_CHARACTERS, row -> {
            TableId upstream = table(syntax, row, "upstream", 0);
            TableId downstream = table(syntax, row, "downstream", 1);
            if (upstream != null && downstream != null) {
                edges.add(Edges.Edge.of(upstream, downstream));
            }
        }));
        return Edges.of(sorted(edges));
    }

    /** The same rows in another order are no change. */
    static List<Edges.Edge> sorted(List<Edges.Edge> edges) {
        return edges.stream()
                .sorted(Comparator.comparing(Edges.Edge::upstream).thenComparing(Edges.Edge::downstream))
                .toList();
    }

    /** Null for an empty cell, which is how a table without a parent is often listed. */
    private static @Nullable TableId table(Syntax syntax, ResultRow row, String column, int usualPlace) {
        String name = row.text(place(row.columns(), column, usualPlace));
        if (name == null || name.replace(".", "").isBlank()) {
            return null;
        }
        try {
            return Names.tableId(syntax, name);
        } catch (IllegalArgumentException notSql) {
            // Names that were joined from a catalog have no quotes, whatever they hold.
            return TableId.parse(name.strip());
        }
    }

    private static int place(List<Column> columns, String name, int usualPlace) {
        int named = indexOf(columns, name);
        int other = indexOf(columns, usualPlace == 0 ? "downstream" : "upstream");
        if (named < 0 && columns.size() != 2) {
            throw new IllegalArgumentException("its query must give the columns upstream and downstream");
        }
        return named >= 0 ? named : other >= 0 ? 1 - other : usualPlace;
    }

    private static int indexOf(List<Column> columns, String name) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }
}
