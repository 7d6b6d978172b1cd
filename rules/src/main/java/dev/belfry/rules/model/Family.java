package dev.belfry.rules.model;

import dev.belfry.rules.time.Schedule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A monitor with {@code for_each} or {@code tables}, on one source: each row of variables makes one instance.
 *
 * @param rows the rows, or where to get them
 */
public record Family(String name, String source, Origin origin, Schedule schedule, RowSource rows, Expander expander) {

    public static final int MAX_ROWS = 100_000;
    public static final int MAX_CHARACTERS = 50_000_000;

    public Family with(RowSource other) {
        return new Family(name, source, origin, schedule, other, expander);
    }

    public sealed interface RowSource {}

    public record Listed(List<Map<String, @Nullable String>> rows) implements RowSource {}

    /** Rows that are asked of a source at each run. */
    public sealed interface Fetched extends RowSource {
        String source();
    }

    public record Queried(String source, String sql) implements Fetched {}

    /**
     * A row for each table that {@code which.tables} matches, and that has the columns which the monitor names.
     *
     * @param names the words of the monitor's SQL that may be columns, as the database stores them
     */
    public record Tables(String source, TableGlobs globs, List<String> names) implements Fetched {}

    /** A row that makes no monitor. It fails only its own instance. */
    public record BadRow(MonitorId id, String cause) {}

    public record Instances(List<Monitor> monitors, List<BadRow> badRows) {}

    public interface Expander {
        /** Each row maps column names, in their order, to text. */
        Instances expand(List<Map<String, @Nullable String>> rows);
    }
}
