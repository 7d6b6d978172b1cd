package dev.belfry.engine.querying.source.files.format;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** dbt's {@code run_results.json} or {@code sources.json}: one JSON document, with a row for each of its results. */
public final class DbtResults {
    public static final List<FileColumn> COLUMNS = List.of(
            new FileColumn("time", Holds.TIMES),
            new FileColumn("command", Holds.TEXT),
            new FileColumn("node", Holds.TEXT),
            new FileColumn("status", Holds.TEXT),
            new FileColumn("milliseconds", Holds.INTEGERS),
            new FileColumn("failures", Holds.INTEGERS),
            new FileColumn("message", Holds.TEXT));

    /** These report success for each node without running it, which must not end the alert of one that failed. */
    private static final Set<String> RUN_NOTHING = Set.of("compile", "generate", "show");

    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(JsonParser.Feature.AUTO_CLOSE_SOURCE)
            .build();

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Document(
            @Nullable Metadata metadata,
            @Nullable List<Result> results,
            @Nullable Arguments args) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Metadata(@Nullable String generatedAt) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Arguments(@Nullable String which) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Result(
            @Nullable String uniqueId,
            @Nullable String status,
            @Nullable BigDecimal executionTime,
            @Nullable Long failures,
            @Nullable String message,
            @Nullable String error) {}

    private DbtResults() {}

    /** The cells of each row, in the order of {@link #COLUMNS}. Empty while dbt is still writing the file. */
    public static Optional<List<List<@Nullable String>>> read(String file, InputStream in) throws IOException {
        Document document;
        try {
            document = JSON.readValue(in, Document.class);
        } catch (JsonProcessingException e) {
            if (String.valueOf(e.getOriginalMessage()).contains("end-of-input")) {
                return Optional.empty();
            }
            throw notResults(file);
        }
        String generatedAt = document == null || document.metadata() == null
                ? null
                : document.metadata().generatedAt();
        if (document == null || document.results() == null || generatedAt == null) {
            throw notResults(file);
        }
        String command = document.args() == null
                ? "freshness"
                : String.valueOf(document.args().which());
        String time = time(file, generatedAt);
        return Optional.of(document.results().stream()
                .filter(result -> result != null && !RUN_NOTHING.contains(command))
                .map(result -> cells(time, command, result))
                .toList());
    }

    private static List<@Nullable String> cells(String time, String command, Result result) {
        BigDecimal seconds = result.executionTime();
        return Arrays.<@Nullable String>asList(
                time,
                command,
                result.uniqueId(),
                result.status(),
                seconds == null ? null : Long.toString(Math.round(seconds.doubleValue() * 1_000)),
                result.failures() == null ? null : result.failures().toString(),
                result.message() == null ? result.error() : result.message());
    }

    private static String time(String file, String generatedAt) throws BadFile {
        try {
            return OffsetDateTime.parse(generatedAt).toInstant().toString();
        } catch (DateTimeParseException e) {
            throw notResults(file);
        }
    }

    private static BadFile notResults(String file) {
        return new BadFile(file + " is neither dbt's run_results.json nor its sources.json");
    }
}
