package dev.belfry.rules.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table or view of one source, by its names as the database stores them, without any SQL's quotes.
 *
 * @param database null for the source's own
 * @param schema null for the source's default. MySQL's databases and BigQuery's datasets are schemas
 */
public record TableId(@Nullable String database, @Nullable String schema, String name) implements Comparable<TableId> {
    /** The name under which a key holds a table. */
    public static final String KEY = "table";

    private static final Comparator<TableId> ORDER = Comparator.<TableId, String>comparing(
                    id -> Objects.requireNonNullElse(id.database, ""))
            .thenComparing(id -> Objects.requireNonNullElse(id.schema, ""))
            .thenComparing(TableId::name);

    private static final Pattern PART = Pattern.compile("\"((?:[^\"]++|\"\")++)\"|[^.]++");

    /** From one to three names, the table's own last. Further names in front count as part of the database's. */
    public static TableId of(List<String> parts) {
        int count = parts.size();
        if (count == 0) {
            throw new IllegalArgumentException("a table needs a name");
        }
        return new TableId(
                count > 2 ? String.join(".", parts.subList(0, count - 2)) : null,
                count > 1 ? parts.get(count - 2) : null,
                parts.get(count - 1));
    }

    public static TableId of(String... parts) {
        return of(List.of(parts));
    }

    /** Reads what {@link #toString} wrote, such as the {@code table} of a key. Letter case is kept. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static TableId parse(String text) {
        List<String> parts = new ArrayList<>();
        for (Matcher part = PART.matcher(text); part.find(); ) {
            parts.add(part.group(1) == null ? part.group() : part.group(1).replace("\"\"", "\""));
        }
        return of(parts);
    }

    public List<String> parts() {
        return Stream.of(database, schema, name).filter(Objects::nonNull).toList();
    }

    /** The names with dots between them, each spelled by the function, as in {@code id.spelled(syntax::quote)}. */
    public String spelled(UnaryOperator<String> quote) {
        return parts().stream().map(quote).collect(Collectors.joining("."));
    }

    /** Whether the two agree, in any letter case, on every name that both have. */
    public boolean mayBe(TableId other) {
        return name.equalsIgnoreCase(other.name) && agree(schema, other.schema) && agree(database, other.database);
    }

    @Override
    public int compareTo(TableId other) {
        return ORDER.compare(this, other);
    }

    /** As people read it: {@code raw.orders}. Only a name with a dot or a double quote in it is quoted. */
    @JsonValue
    @Override
    public String toString() {
        return (database == null ? "" : shown(database) + ".")
                + (schema == null ? "" : shown(schema) + ".")
                + shown(name);
    }

    private static String shown(String part) {
        return part.indexOf('.') < 0 && part.indexOf('"') < 0 ? part : '"' + part.replace("\"", "\"\"") + '"';
    }

    private static boolean agree(@Nullable String one, @Nullable String other) {
        return one == null || other == null || one.equalsIgnoreCase(other);
    }
}
