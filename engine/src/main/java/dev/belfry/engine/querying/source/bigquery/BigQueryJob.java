package dev.belfry.engine.querying.source.bigquery;

import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.ConnectionProperty;
import com.google.api.services.bigquery.model.DatasetReference;
import com.google.api.services.bigquery.model.ErrorProto;
import com.google.api.services.bigquery.model.GetQueryResultsResponse;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobConfigurationQuery;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableRow;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.call.ConfiguredSource;
import dev.belfry.engine.querying.source.call.DeadlineCall;
import dev.belfry.engine.querying.source.call.Failures;
import dev.belfry.rules.config.SourceConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One statement on BigQuery. Belfry names the job, so that sending it twice runs it once and it can always be cancelled. */
final class BigQueryJob {
    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(5);
    private static final long POLL_MILLIS = 10_000;

    private final Bigquery api;
    private final SourceConfig.BigQuery config;
    private final Failures failures;
    private final Job job;

    /** @param backstop when BigQuery stops the job by itself */
    BigQueryJob(Bigquery api, SourceConfig.BigQuery config, Duration backstop, Failures failures, String sql) {
        this.api = api;
        this.config = config;
        this.failures = failures;
        JobConfigurationQuery query = new JobConfigurationQuery()
                .setQuery(sql)
                .setUseLegacySql(false)
                .setMaximumBytesBilled(config.maxBytesBilled())
                .setConnectionProperties(config.properties().entrySet().stream()
                        .map(property -> new ConnectionProperty()
                                .setKey(property.getKey())
                                .setValue(property.getValue().reveal()))
                        .toList());
        if (config.dataset() != null) {
            query.setDefaultDataset(
                    new DatasetReference().setProjectId(config.project()).setDatasetId(config.dataset()));
        }
        this.job = new Job()
                .setJobReference(new JobReference()
                        .setProjectId(config.project())
                        .setLocation(config.location())
                        .setJobId("belfry_" + UUID.randomUUID()))
                .setConfiguration(new JobConfiguration()
                        .setQuery(query)
                        .setLabels(Map.of("application", "belfry"))
                        .setJobTimeoutMs(backstop.toMillis()));
    }

    /** The bytes that the statement would read. A dry run is free. */
    long dryRun() throws IOException {
        job.getConfiguration().setDryRun(true).getQuery().setMaximumBytesBilled(null);
        return Objects.requireNonNullElse(insert().getStatistics().getTotalBytesProcessed(), 0L);
    }

    List<Column> run(DeadlineCall<?> call, long maxRows, Consumer<ResultRow> eachRow) throws IOException {
        JobReference started = insert().getJobReference();
        call.whenAbandoned(() -> DeadlineCall.bestEffort(
                CANCEL_PATIENCE,
                () -> api.jobs()
                        .cancel(started.getProjectId(), started.getJobId())
                        .setLocation(started.getLocation())
                        .execute()));
        GetQueryResultsResponse page = page(call, started, null);
        // An action's statement has no result.
        if (page.getSchema() == null) {
            return List.of();
        }
        ResultRow row = new ResultRow(BigQueryRows.columns(page.getSchema()));
        List<TableFieldSchema> fields = page.getSchema().getFields();
        if (page.getTotalRows() != null && page.getTotalRows().longValue() > maxRows) {
            throw Failures.tooManyRows(maxRows);
        }
        while (true) {
            for (TableRow sent : Objects.requireNonNullElse(page.getRows(), List.<TableRow>of())) {
                BigQueryRows.read(sent, fields, row);
                call.handOver(() -> eachRow.accept(row));
            }
            if (page.getPageToken() == null) {
                return row.columns();
            }
            page = page(call, started, page.getPageToken());
        }
    }

    private Job insert() throws IOException {
        try {
            Job inserted = api.jobs().insert(config.project(), job).execute();
            ErrorProto error = inserted.getStatus().getErrorResult();
            if (error != null) {
                throw BigQueryApi.failure(error.getReason(), error.getMessage(), failures);
            }
            return inserted;
        } catch (IOException e) {
            // An earlier try of this request got through.
            if (BigQueryApi.hasStatus(e, 409)) {
                return job;
            }
            throw e;
        }
    }

    /** Waits until the job is done. */
    private GetQueryResultsResponse page(DeadlineCall<?> call, JobReference started, @Nullable String token)
            throws IOException {
        while (!call.isAbandoned()) {
            GetQueryResultsResponse page = api.jobs()
                    .getQueryResults(started.getProjectId(), started.getJobId())
                    .setLocation(started.getLocation())
                    .setTimeoutMs(POLL_MILLIS)
                    .setMaxResults((long) ConfiguredSource.FETCH_ROWS)
                    .setPageToken(token)
                    .setFormatOptionsUseInt64Timestamp(true)
                    .setPrettyPrint(false)
                    .execute();
            if (Boolean.TRUE.equals(page.getJobComplete())) {
                return page;
            }
        }
        throw new CancellationException();
    }
}
