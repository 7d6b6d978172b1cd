package dev.belfry.engine.querying.plan.session;

import dev.belfry.engine.querying.criteria.Span;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a span of time, or only some of them.
 *
 * @param condition null for all of them
 */
public record RowRange(Span span, @Nullable String condition) {
    public List<String> conditions(MonitorTable table) {
        return Stream.concat(table.bounds(span).stream(), Stream.ofNullable(condition))
                .toList();
    }
}
