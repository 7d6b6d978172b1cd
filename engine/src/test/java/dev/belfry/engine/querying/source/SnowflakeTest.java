package dev.belfry.engine.querying.source;

import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static dev.belfry.engine.querying.source.TestSnowflake.ABORT;
import static dev.belfry.engine.querying.source.TestSnowflake.LOGIN;
import static dev.belfry.engine.querying.source.TestSnowflake.QUERY;
import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.stubbing.Scenario;
import dev.belfry.engine.querying.source.SourceException.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.snowflake.client.jdbc.internal.apache.arrow.memory.RootAllocator;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.BaseFixedWidthVector;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.VectorSchemaRoot;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.ipc.ArrowStreamWriter;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.types.DateUnit;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.types.pojo.ArrowType;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.types.pojo.Field;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.types.pojo.FieldType;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real driver against a stand-in. */
class SnowflakeTest {
    private static final ResponseDefinitionBuilder ONE =
            TestSnowflake.result(List.of("N fixed"), List.of(List.of("1")));

    private final TestSnowflake snowflake = new TestSnowflake();
    private Source source = TestSources.open(snowflake.config("prod"));

    @AfterEach
    void close() {
        source.close();
        snowflake.close();
    }

    @Test
    void aKeyPairSignsInToAQuietSessionInUtc(@TempDir Path folder) throws Exception {
        source = TestSources.open(snowflake.keyPairConfig("prod", folder));
        snowflake.answer(QUERY, ONE);
        assertThat(lines(source, "SELECT 1")).containsExactly("1");

        JsonNode login = snowflake.requests(LOGIN).get(0).path("data");
        assertThat(login.path("AUTHENTICATOR").asText()).isEqualTo("SNOWFLAKE_JWT");
        assertThat(new String(
                        Base64.getUrlDecoder()
                                .decode(login.path("TOKEN").asText().split("\\.", -1)[1]),
                        StandardCharsets.UTF_8))
                .contains("\"ACME.BELFRY\"");
        assertThat(login.at("/CLIENT_ENVIRONMENT/PLATFORM/0").asText()).isEqualTo("disabled");
        assertThat(Stream.of(
                                "TIMEZONE",
                                "QUERY_TAG",
                                "STATEMENT_TIMEOUT_IN_SECONDS",
                                "MULTI_STATEMENT_COUNT",
                                "ROWS_PER_RESULTSET",
                                "CLIENT_TELEMETRY_ENABLED")
                        .map(name -> login.path("SESSION_PARAMETERS").path(name).asText()))
                .containsExactly("UTC", "belfry", "65", "1", "0", "false");
    }

    @Test
    void aTokenSignsInAndOnlyTheAskedStatementsAreSent() {
        snowflake.answer(QUERY, ONE);
        lines(source, "SELECT {'a': '?'}");
        lines(source, "SHOW TASKS");
        source.close();

        assertThat(snowflake.requests(LOGIN))
                .singleElement()
                .satisfies(login -> assertThat(login.at("/data/TOKEN").asText()).isEqualTo("programmatic-token"));
        assertThat(snowflake.requests(QUERY))
                .extracting(query -> query.path("sqlText").asText())
                .containsExactly("SELECT {'a': '?'}", "SHOW TASKS");
    }

    @Test
    void noValueDependsOnTheZoneOfTheJvm() {
        List<String> columns = List.of(
                "NTZ timestamp_ntz 9",
                "LTZ timestamp_ltz 9",
                "TZ timestamp_tz 9",
                "D date",
                "BIG fixed",
                "N fixed 2",
                "F real",
                "B boolean",
                "V variant",
                "T text");
        String time = "1710037800.123456000";
        snowflake.answer(
                QUERY,
                TestSnowflake.result(
                        columns,
                        List.of(
                                List.of(
                                        time,
                                        time,
                                        time + " 1560",
                                        "19792",
                                        "123456789012345678901234",
                                        "12.30",
                                        "NaN",
                                        "1",
                                        "{\"a\":1}",
                                        "hi"),
                                Collections.nCopies(10, null))));

        assertThat(lines(source, "SELECT * FROM t"))
                .containsExactly(
                        "2024-03-10T02:30:00.123456|2024-03-10T02:30:00.123456Z|2024-03-10T02:30:00.123456Z|2024-03-10|123456789012345678901234|12.3|NaN|true|{\"a\":1}|hi",
                        String.join("|", Collections.nCopies(10, "null")));
    }

    @Test
    void anArrowResultIsRead() throws IOException {
        ArrowType int64 = new ArrowType.Int(64, true);
        Map<Field, Long> cells = new LinkedHashMap<>();
        cells.put(arrowField("FIXED", 2, int64), 1230L);
        cells.put(arrowField("TIMESTAMP_NTZ", 6, int64), 1_710_037_800_123_456L);
        cells.put(arrowField("TIMESTAMP_LTZ", 6, int64), 1_710_037_800_123_456L);
        cells.put(arrowField("DATE", 0, new ArrowType.Date(DateUnit.DAY)), 19_792L);
        snowflake.answer(
                QUERY,
                TestSnowflake.arrowResult(
                        List.of("N fixed 2", "NTZ timestamp_ntz 6", "LTZ timestamp_ltz 6", "D date"), arrowRow(cells)));

        assertThat(lines(source, "SELECT * FROM t"))
                .containsExactly("12.3|2024-03-10T02:30:00.123456|2024-03-10T02:30:00.123456Z|2024-03-10");
    }

    @Test
    void anExpiredTokenLeadsToANewLoginAndOneRetry() {
        snowflake.answer(QUERY, ONE);
        snowflake
                .server()
                .stubFor(post(urlPathEqualTo(QUERY))
                        .inScenario("expiry")
                        .whenScenarioStateIs(Scenario.STARTED)
                        .willSetStateTo("renewed")
                        .willReturn(TestSnowflake.failure("390114", "XX000", "Authentication token has expired.")));

        assertThat(lines(source, "SELECT 1")).containsExactly("1");
        assertThat(snowflake.requests(LOGIN)).hasSize(2);
    }

    @Test
    void aStatementThatIsNeverAnsweredEndsAtTheDeadlineAndTheNextRuns() {
        snowflake.answer(QUERY, ONE);
        // The driver's first login is slow, and must not count against the short deadline.
        lines(source, "SELECT 1");
        try (Source hasty =
                TestSources.open(TestSources.withTimeout(snowflake.config("prod"), Duration.ofSeconds(2)))) {
            snowflake.answer(QUERY, TestSnowflake.result(List.of(), List.of()).withFixedDelay(600_000));
            assertFails(() -> lines(hasty, "SELECT 2"), Kind.TIMEOUT, "2s");
            await().until(() -> !snowflake.requests(ABORT).isEmpty());

            snowflake.answer(QUERY, ONE);
            assertThat(lines(hasty, "SELECT 1")).containsExactly("1");
        }
    }

    @Test
    void aServerThatNeverAnswersTheLoginIsUnreachable() {
        snowflake.answer(LOGIN, TestSnowflake.failure("", "", "").withFixedDelay(600_000));
        source = TestSources.open(TestSources.withTimeout(snowflake.config("prod"), Duration.ofMillis(500)));
        assertFails(() -> lines(source, "SELECT 1"), Kind.UNREACHABLE, "no answer");
    }

    @Test
    void aRefusedLoginIsNotTriedOverAndOver() {
        snowflake.answer(LOGIN, TestSnowflake.failure("394400", "08001", "Programmatic access token is invalid."));
        assertFails(() -> lines(source, "SELECT 1"), Kind.UNREACHABLE, "token is invalid");
        source.close();
        assertThat(snowflake.requests(LOGIN)).hasSizeBetween(1, 2);
    }

    @Test
    void aMissingKeyFileIsNamed(@TempDir Path folder) throws Exception {
        source = TestSources.open(snowflake.keyPairConfig("prod", folder));
        Files.delete(folder.resolve("key.p8"));
        assertFails(() -> lines(source, "SELECT 1"), Kind.UNREACHABLE, "key.p8");
    }

    @Test
    void aFileThatIsNoKeyIsNamedAsTheCause(@TempDir Path folder) throws Exception {
        source = TestSources.open(snowflake.keyPairConfig("prod", folder));
        Files.writeString(folder.resolve("key.p8"), "not a key");
        assertFails(() -> lines(source, "SELECT 1"), Kind.UNREACHABLE, "private key");
    }

    @Test
    void badSqlIsTheStatementsFaultAndIsSentOnce() {
        snowflake.answer(
                QUERY,
                TestSnowflake.failure(
                        "002003", "42S02", "SQL compilation error:\nObject 'RUNS' does not exist or not authorized."));
        assertFails(() -> lines(source, "SELECT * FROM runs"), Kind.STATEMENT, "error: Object 'RUNS'");
        assertThat(snowflake.requests(QUERY)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"000606, 57P03, No active warehouse selected", "090073, 22000, resource monitor has exceeded its quota"
    })
    void aWarehouseThatCannotRunIsTheSourcesFault(String code, String state, String message) {
        snowflake.answer(QUERY, TestSnowflake.failure(code, state, message));
        assertFails(() -> lines(source, "SELECT * FROM runs"), Kind.UNREACHABLE, message);
        assertThat(snowflake.requests(LOGIN)).hasSize(2);
    }

    @Test
    void timesNameTheirFormatSinceAnAccountMaySetAnother() {
        assertThat(Stream.of(Instant.EPOCH, LocalDate.EPOCH.atStartOfDay(), LocalDate.EPOCH)
                        .map(source.dialect()::literal))
                .allMatch(literal -> literal.contains(", 'YYYY-MM-DD"));
    }

    @Test
    void aWriteNeverLeavesTheProcess() {
        assertFails(() -> lines(source, "DELETE FROM runs"), Kind.STATEMENT);
        assertThat(snowflake.server().getAllServeEvents()).isEmpty();
    }

    private static Field arrowField(String logicalType, int scale, ArrowType type) {
        Map<String, String> metadata = Map.of("logicalType", logicalType, "scale", String.valueOf(scale));
        return new Field(logicalType, new FieldType(true, type, null, metadata), null);
    }

    private static byte[] arrowRow(Map<Field, Long> cells) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (RootAllocator allocator = new RootAllocator();
                VectorSchemaRoot batch = VectorSchemaRoot.create(new Schema(cells.keySet()), allocator);
                ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, bytes)) {
            batch.allocateNew();
            cells.forEach((field, value) -> {
                BaseFixedWidthVector vector = (BaseFixedWidthVector) batch.getVector(field.getName());
                vector.setIndexDefined(0);
                vector.getDataBuffer().setLong(0, value);
            });
            batch.setRowCount(1);
            writer.writeBatch();
        }
        return bytes.toByteArray();
    }
}
