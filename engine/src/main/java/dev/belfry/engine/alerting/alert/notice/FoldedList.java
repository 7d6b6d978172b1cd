package dev.belfry.engine.alerting.alert.notice;

import dev.belfry.notifiers.Notification;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists folded alerts in tables that a page does not cut: the first in full, and the others by their tables' names. */
public final class FoldedList {
    // A page shows 50 rows and 8,000 characters of a table, and 200 characters of a cell.
    private static final int FULL_ROWS = 50;
    private static final int FULL_CHARACTERS = 7_000;
    private static final int CELL = 200;
    private static final int SHORT_ROWS = 38;
    private static final int SHORT_TABLES = 3;
    private static final String COMMA = ", ";

    record Entry(String table, String alert) {}

    /** The names that one notification is sure to have room for. */
    public static final class Room {
        private final Set<String> names = new HashSet<>();
        // Any two rows that follow each other hold more than one cell could.
        private int left = (SHORT_TABLES * SHORT_ROWS - 1) * CELL / 2;

        public boolean fits(String table) {
            return names.contains(table) || size(table) <= left;
        }

        public void take(String table) {
            left -= names.add(table) ? size(table) : 0;
        }

        private static int size(String table) {
            return Math.min(CELL, table.length()) + COMMA.length();
        }
    }

    private FoldedList() {}

    static List<Notification.Table> of(List<Entry> entries) {
        List<List<@Nullable String>> full = new ArrayList<>();
        int characters = 0;
        for (Entry entry : entries) {
            characters += Math.min(CELL, entry.table().length())
                    + Math.min(CELL, entry.alert().length());
            if (full.size() == FULL_ROWS || characters > FULL_CHARACTERS) {
                break;
            }
            full.add(List.of(entry.table(), entry.alert()));
        }
        List<Notification.Table> tables = new ArrayList<>();
        tables.add(new Notification.Table("Folded into this", List.of("table", "alert"), full));
        List<List<@Nullable String>> rows = joined(
                entries.stream().skip(full.size()).map(Entry::table).distinct().toList());
        for (int i = 0; i < Math.min(rows.size(), SHORT_TABLES * SHORT_ROWS); i += SHORT_ROWS) {
            tables.add(new Notification.Table(
                    "Also folded",
                    List.of("tables"),
                    List.copyOf(rows.subList(i, Math.min(rows.size(), i + SHORT_ROWS)))));
        }
        return tables;
    }

    private static List<List<@Nullable String>> joined(List<String> names) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        String row = "";
        for (String name : names) {
            if (!row.isEmpty() && row.length() + COMMA.length() + name.length() > CELL) {
                rows.add(List.of(row));
                row = "";
            }
            row = row.isEmpty() ? name : row + COMMA + name;
        }
        if (!row.isEmpty()) {
            rows.add(List.of(row));
        }
        return rows;
    }
}
