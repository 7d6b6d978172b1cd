package dev.belfry.rules.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A monitor with {@code for_each}, on one source: each row of variables makes one instance.
 *
 * @param rows the rows, or where to get them
 */
public record Family(String name, String source, Origin origin, Schedule schedule, RowSource rows, Expander expander) {

    public static final int MAX_ROWS = 100_000;

    public sealed interface RowSource {}

    public record Listed(List<Map<String, @Nullable String>> rows) implements RowSource {}

    public record Queried(String source, String sql) implements RowSource {}

    /** A row that makes no monitor. It fails only its own instance. */
    public record BadRow(MonitorId id, String cause) {}

    public record Instances(List<Monitor> monitors, List<BadRow> badRows) {}

    public interface Expander {
        /** Each row maps column names, in their order, to text. */
        Instances expand(List<Map<String, @Nullable String>> rows);
    }
}
