package dev.belfry.engine.querying.source;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.model.GetQueryResultsResponse;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.engine.querying.source.TestBigQuery.Refusal;
import dev.belfry.engine.querying.source.bigquery.BigQueryRows;
import dev.belfry.rules.config.SourceConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BigQueryTest extends DialectContract {
    @TempDir
    static Path folder;

    private TestBigQuery server;

    @Override
    SourceConfig database(String setUp) throws Exception {
        server = new TestBigQuery(folder);
        server.load(setUp);
        return server.config("db");
    }

    @Override
    String slowQuery() {
        return "SELECT '" + TestBigQuery.ENDLESS + "'";
    }

    @AfterAll
    void stopServer() throws SQLException {
        server.close();
    }

    @Test
    void aJobIsLabelledAndBounded() {
        lines(source, "SELECT 1");
        JobConfiguration job = lastJob().getConfiguration();
        assertThat(job.getLabels()).containsEntry("application", "belfry");
        assertThat(job.getJobTimeoutMs()).isEqualTo(65_000);
        assertThat(job.getQuery().getMaximumBytesBilled()).isEqualTo(10L << 30);
    }

    @Test
    void everyPageIsRead() {
        assertThat(lines(source, "SELECT * FROM range(100)"))
                .isEqualTo(IntStream.range(0, 100).mapToObj(String::valueOf).toList());
    }

    @Test
    void aJobIsCancelledAtTheDeadline() {
        try (Source hasty = open(TestSources.withTimeout(config, Duration.ofSeconds(1)))) {
            assertFails(() -> lines(hasty, slowQuery()), Kind.TIMEOUT);
        }
        String id = lastJob().getJobReference().getJobId();
        await().until(() -> server.cancelled.contains(id));
    }

    @Test
    void aJobWhoseAnswerIsLostRunsOnce() {
        int before = server.jobs.size();
        server.refusals.add(new Refusal(503, "backendError", "try again"));
        assertThat(lines(source, "SELECT 7")).containsExactly("7");
        assertThat(server.jobs).hasSize(before + 1);
    }

    @Test
    void aTableThatRequiresAPartitionFilterCanBeDescribedAndCountedButNotScanned() throws SQLException {
        server.load("CREATE TABLE guarded AS SELECT * FROM (VALUES (DATE '2024-03-01'), (NULL)) days(day)");
        server.partitioned.put("guarded", "day");

        assertThat(source.query("SELECT * FROM `guarded` WHERE 1 = 0", 0, row -> {}))
                .hasSize(1);
        assertThat(lines(source, "SELECT COUNT(*) FROM `main`.`guarded`")).containsExactly("2");
        assertFails(() -> lines(source, "SELECT * FROM `guarded`"), Kind.STATEMENT, "without a filter");
    }

    @Test
    void tooManyBytesNameTheSetting() {
        server.bytesPerStatement <<= 10;
        try {
            assertFails(() -> lines(source, "SELECT 1"), Kind.STATEMENT, "max_bytes_billed");
        } finally {
            server.bytesPerStatement >>= 10;
        }
    }

    @Test
    void aForbiddenTableIsTheMonitorsFaultAndAForbiddenProjectTheSources() {
        server.refusals.add(new Refusal(403, "accessDenied", "Access Denied: Table acme:main.runs"));
        assertFails(() -> lines(source, "SELECT 1"), Kind.STATEMENT, "acme:main.runs");
        server.refusals.add(new Refusal(403, "accessDenied", "User does not have bigquery.jobs.create permission"));
        assertFails(() -> lines(source, "SELECT 1"), Kind.UNREACHABLE, "jobs.create");
    }

    @Test
    void aMissingOrBrokenKeyFileIsNamedAndNotQuoted() throws IOException {
        Path key = folder.resolve("other.json");
        try (Source keyless = open(server.config("keyless", key))) {
            assertFails(() -> lines(keyless, "SELECT 1"), Kind.UNREACHABLE, "other.json does not exist");
            for (String text : new String[] {"", "[]", "{\"type\": \"service_account\", \"private_key\": \"secret"}) {
                Files.writeString(key, text);
                assertFails(() -> lines(keyless, "SELECT 1"), Kind.UNREACHABLE, "other.json is not a JSON key");
            }
        }
    }

    @Test
    void arraysAndStructsAreJson() throws IOException {
        GetQueryResultsResponse sent = GsonFactory.getDefaultInstance().fromString("""
                {"schema": {"fields": [
                  {"name": "f", "type": "FLOAT"},
                  {"name": "steps", "type": "RECORD", "mode": "REPEATED", "fields": [
                    {"name": "at", "type": "TIMESTAMP"}, {"name": "codes", "type": "INTEGER", "mode": "REPEATED"}]}]},
                 "rows": [{"f": [{"v": "-Infinity"}, {"v": [
                   {"v": {"f": [{"v": "1000000"}, {"v": [{"v": "1"}, {"v": "2"}]}]}}, {"v": {"f": [{"v": null}, {"v": []}]}}]}]}]}""", GetQueryResultsResponse.class);
        ResultRow row = new ResultRow(BigQueryRows.columns(sent.getSchema()));
        BigQueryRows.read(sent.getRows().get(0), sent.getSchema().getFields(), row);

        assertThat(row.value(0)).isEqualTo(Double.NEGATIVE_INFINITY);
        assertThat(row.columns().get(1).type()).isEqualTo("ARRAY<STRUCT<at TIMESTAMP, codes ARRAY<INT64>>>");
        assertThat(row.text(1)).isEqualTo("""
                [{"at":"1970-01-01T00:00:01Z","codes":[1,2]},{"at":null,"codes":[]}]""");
    }

    private Job lastJob() {
        return server.jobs.get(server.jobs.size() - 1);
    }
}
