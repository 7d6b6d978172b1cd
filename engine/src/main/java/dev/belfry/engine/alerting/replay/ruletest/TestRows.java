package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a test gives for one table. A column of kind OTHER holds text, which is cast to its type.
 *
 * @param writes how many steps have written to it so far
 */
public record TestRows(List<Column> columns, List<List<@Nullable Object>> rows, int writes) {
    /** As in {@code app:orders}, for rows that only one source has. */
    private static final Pattern SOURCE = Pattern.compile("^[^\"`:]+:");

    static String withoutSource(String name) {
        return SOURCE.matcher(name).replaceFirst("");
    }

    /** The tables as one source has them, by the names that its SQL uses. */
    static Map<String, TestRows> on(String source, Map<String, TestRows> tables, Consumer<String> tableRead) {
        Map<String, TestRows> own = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        tables.forEach((name, rows) -> {
            if (name.startsWith(source + ":")) {
                tableRead.accept(name);
                own.put(withoutSource(name), rows);
            } else if (withoutSource(name).equals(name)) {
                own.putIfAbsent(name, rows);
            }
        });
        return own;
    }

    String select(Dialect dialect) {
        List<String> names = columns.stream().map(Column::name).toList();
        List<String> dotted = names.stream()
                .filter(name -> name.contains(".") && !names.contains(name.substring(0, name.indexOf('.'))))
                .toList();
        return dotted.isEmpty() || dialect.syntax() != Syntax.DUCKDB
                ? typed(dialect)
                : "SELECT *, unnest(" + struct("", dotted) + ") FROM (" + typed(dialect) + ")";
    }

    /** A rule may name a log's key {@code log.level} without quotes, so such columns are also fields of a struct. */
    private static String struct(String parent, List<String> names) {
        StringJoiner fields = new StringJoiner(", ", "{", "}");
        Lists.grouped(names, name -> name.substring(parent.length()).split("\\.", -1)[0])
                .forEach((field, within) -> fields.add(Syntax.DUCKDB.literal(field) + ": "
                        + (within.contains(parent + field)
                                ? Syntax.DUCKDB.quote(parent + field)
                                : struct(parent + field + ".", within))));
        return fields.toString();
    }

    private String typed(Dialect dialect) {
        String inline = dialect.inlineRows(columns, rows);
        if (columns.stream().noneMatch(column -> column.kind() == Column.Kind.OTHER)) {
            return inline;
        }
        StringJoiner cast = new StringJoiner(", ", "SELECT ", " FROM (" + inline + ") belfry_text");
        for (Column column : columns) {
            String name = dialect.syntax().quote(column.name());
            cast.add(
                    column.kind() == Column.Kind.OTHER
                            ? "CAST(%1$s AS %2$s) AS %1$s".formatted(name, column.type())
                            : name);
        }
        return cast.toString();
    }

    /** With each name as the database would store it: folded, unless it is in double quotes or needs them. */
    TestRows folded(Syntax syntax) {
        return new TestRows(
                columns.stream()
                        .map(column -> new Column(stored(syntax, column.name()), column.type(), column.kind()))
                        .toList(),
                rows,
                writes);
    }

    private static String stored(Syntax syntax, String name) {
        return Names.label(name)
                .filter(label -> !name.contains("."))
                .map(label -> label.equals(name) ? syntax.fold(name) : label)
                .orElse(name);
    }
}
