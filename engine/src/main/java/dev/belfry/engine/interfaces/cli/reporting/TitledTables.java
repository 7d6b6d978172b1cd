package dev.belfry.engine.interfaces.cli.reporting;

import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.interfaces.cli.frame.TextTable;
import dev.belfry.notifiers.Notification;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Prints the tables of a notification. */
final class TitledTables {
    private TitledTables() {}

    static TextTable headed(Stream<String> columns) {
        return new TextTable(columns.map(column -> Terminal.harmless(column.toUpperCase(Locale.ROOT)))
                .toArray(String[]::new));
    }

    static void print(List<Notification.Table> tables, Terminal terminal) {
        for (Notification.Table titled : tables) {
            TextTable table = headed(titled.columns().stream());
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
