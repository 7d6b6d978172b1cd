package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.source.Sources;
import dev.belfry.engine.querying.source.catalog.Catalogs;
import dev.belfry.rules.model.Family;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a {@code for_each}. */
public final class Families {

    private Families() {}

    /**
     * For {@link Family.Expander#expand}: each row maps column names, in their order, to text.
     *
     * @throws SourceException if the query fails
     */
    public static List<Map<String, @Nullable String>> rows(Family family, Sources sources) {
        if (family.rows() instanceof Family.Listed listed) {
            return listed.rows();
        }
        if (family.rows() instanceof Family.Tables tables) {
            return TableRows.read(
                    tables,
                    Catalogs.require(sources.get(tables.source())),
                    sources.get(tables.source()).dialect().syntax());
        }
        Family.Queried queried = (Family.Queried) family.rows();
        List<Map<String, @Nullable String>> rows = new ArrayList<>();
        sources.get(queried.source()).query(queried.sql(), Family.MAX_ROWS, row -> {
            Map<String, @Nullable String> named = new LinkedHashMap<>();
            for (int i = 0; i < row.columns().size(); i++) {
                named.put(row.columns().get(i).name(), row.text(i));
            }
            rows.add(named);
        });
        return rows;
    }
}
