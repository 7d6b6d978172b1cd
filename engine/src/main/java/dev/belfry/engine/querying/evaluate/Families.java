package dev.belfry.engine.querying.evaluate;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.TextLimit;
import dev.belfry.engine.querying.source.catalog.Catalogs;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.RuleTable;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.read.RuleRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows that make monitors: those of a {@code for_each}, and of a rule table. */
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
                    Catalogs.require(sources, tables.source()),
                    sources.get(tables.source()).dialect().syntax());
        }
        Family.Queried queried = (Family.Queried) family.rows();
        return rows(sources.get(queried.source()), queried.sql(), Family.MAX_ROWS, Family.MAX_CHARACTERS);
    }

    /**
     * The rows of a rule table, each as the text of a rule file, by name.
     *
     * @throws SourceException if the query fails
     */
    public static Map<String, String> texts(RuleTable table, Sources sources) {
        return RuleRows.texts(
                rows(sources.get(table.source()), table.sql(), RuleTable.MAX_ROWS, RuleTable.MAX_CHARACTERS));
    }

    private static List<Map<String, @Nullable String>> rows(
            Source source, String sql, int maxRows, long maxCharacters) {
        List<Map<String, @Nullable String>> rows = new ArrayList<>();
        source.query(sql, maxRows, new TextLimit(maxCharacters, row -> {
            Map<String, @Nullable String> named = new LinkedHashMap<>();
            for (int i = 0; i < row.columns().size(); i++) {
                named.put(row.columns().get(i).name(), row.text(i));
            }
            rows.add(named);
        }));
        return rows;
    }
}
