package dev.belfry.engine.interfaces.cli.frame;

import dev.belfry.notifiers.Notification;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Prints the tables of a notification. */
public final class TitledTables {
    private TitledTables() {}

    public static AlignedTable headed(Stream<String> columns) {
        return new AlignedTable(columns.map(column -> Terminal.harmless(column.toUpperCase(Locale.ROOT)))
                .toArray(String[]::new));
    }

    public static void print(List<Notification.Table> tables, Terminal terminal) {
        for (Notification.Table titled : tables) {
            AlignedTable table = headed(titled.columns().stream());
            titled.rows()
                    .forEach(row -> table.row(row.stream()
                            .map(cell -> Objects.toString(cell, "NULL"))
                            .toArray()));
            terminal.print("");
            terminal.print(titled.title());
            terminal.print(table);
        }
    }
}
