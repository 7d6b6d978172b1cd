package dev.belfry.engine.querying.source.files.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** dbt's {@code run_results.json} or {@code sources.json}: one JSON document, with a row for each of its results. */
public final class DbtResults {
    /** These report success for each node without running it, which must not end the alert of one that failed. */
    private static final Set<String> RUN_NOTHING = Set.of("compile", "generate", "show");

    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    public interface EndOfRow {
        void reached() throws IOException;
    }

    record Document(
            @Nullable JsonNode metadata,
            @Nullable List<Result> results,
            @Nullable JsonNode args) {}

    record Result(
            @Nullable String uniqueId,
            @Nullable String status,
            @Nullable Double executionTime,
            @Nullable Long failures,
            @Nullable String message,
            @Nullable String error) {}

    private DbtResults() {}

    /** @return false while dbt is still writing the file */
    public static boolean read(String file, InputStream in, RowSink row, EndOfRow end) throws IOException {
        int time = row.column("time", Holds.TIMES);
        int command = row.column("command", Holds.TEXT);
        int node = row.column("node", Holds.TEXT);
        int status = row.column("status", Holds.TEXT);
        int milliseconds = row.column("milliseconds", Holds.INTEGERS);
        int failures = row.column("failures", Holds.INTEGERS);
        int message = row.column("message", Holds.TEXT);
        try {
            Document document = JSON.readValue(in, Document.class);
            if (document == null || document.results() == null || document.metadata() == null) {
                throw notResults(file);
            }
            Instant at = OffsetDateTime.parse(
                            document.metadata().path("generated_at").asText())
                    .toInstant();
            String which = document.args() == null
                    ? "freshness"
                    : document.args().path("which").asText();
            for (Result result : document.results()) {
                if (result != null && !RUN_NOTHING.contains(which)) {
                    Double seconds = result.executionTime();
                    row.set(time, at.toString());
                    row.set(command, which);
                    row.set(node, result.uniqueId());
                    row.set(status, result.status());
                    row.set(milliseconds, seconds == null ? null : Long.toString(Math.round(seconds * 1_000)));
                    row.set(failures, Objects.toString(result.failures(), null));
                    row.set(message, result.message() == null ? result.error() : result.message());
                    end.reached();
                }
            }
            return true;
        } catch (JsonProcessingException | DateTimeParseException e) {
            if (String.valueOf(e.getMessage()).contains("end-of-input")) {
                return false;
            }
            throw notResults(file);
        }
    }

    private static BadFile notResults(String file) {
        return new BadFile(file + " is neither dbt's run_results.json nor its sources.json");
    }
}
