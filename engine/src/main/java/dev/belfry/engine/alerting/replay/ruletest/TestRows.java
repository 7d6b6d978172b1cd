package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a test gives for one table. A column of kind OTHER holds text, which is cast to its type.
 *
 * @param writes how many steps have written to it so far
 */
public record TestRows(List<Column> columns, List<List<@Nullable Object>> rows, int writes) {
    String select(Dialect dialect) {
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
