package dev.belfry.engine.querying.dbt;

import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How the tables of a manifest are named on one source. */
public record Relations(Syntax syntax) {
    private static final Pattern PART = Pattern.compile("\"(?:[^\"]++|\"\")++\"|`[^`]++`|[^.]++");
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*+");

    public TableId id(Manifest.Model model) {
        return Names.tableId(syntax, inSql(model));
    }

    /** For SQL, in which a reserved word needs dbt's quotes. */
    String inSql(Manifest.Model model) {
        return String.join(".", parts(model));
    }

    /** For a monitor's {@code table}, without the quotes that Belfry adds itself. */
    String asTyped(Manifest.Model model) {
        return parts(model).stream().map(this::withoutQuotes).collect(Collectors.joining("."));
    }

    /** As {@code schema.table}, in lower case and without quotes. */
    String inSchema(Manifest.Model model) {
        List<String> parts = parts(model);
        return String.join(".", parts.subList(Math.max(0, parts.size() - 2), parts.size()))
                .replaceAll("[\"`]", "")
                .toLowerCase(Locale.ROOT);
    }

    /** PostgreSQL and DuckDB sources read one database, which need not have the name that it had for dbt. */
    private List<String> parts(Manifest.Model model) {
        if (model.relation() == null) {
            throw new IllegalArgumentException(model.name() + " is ephemeral, so it has no table to read");
        }
        List<String> parts =
                PART.matcher(model.relation()).results().map(MatchResult::group).toList();
        boolean oneDatabase = syntax == Syntax.POSTGRES || syntax == Syntax.DUCKDB;
        return oneDatabase && parts.size() == 3 ? parts.subList(1, 3) : parts;
    }

    private String withoutQuotes(String part) {
        String name = part.replaceAll("^[\"`]|[\"`]$", "");
        return PLAIN.matcher(name).matches() && syntax.fold(name).equals(name) ? name : part;
    }
}
