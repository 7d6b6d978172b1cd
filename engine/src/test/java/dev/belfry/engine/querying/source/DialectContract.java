package dev.belfry.engine.querying.source;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static dev.belfry.engine.querying.source.TestSources.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.belfry.engine.querying.source.Column.Kind;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.SourceConfig;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every database and its dialect must do alike. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DialectContract {
    /** Half past two does not exist on this day in Los Angeles, the zone of the test JVM. */
    private static final LocalDateTime CLOCK = LocalDateTime.parse("2024-03-10T02:30:00.123456");

    private static final Instant INSTANT = CLOCK.toInstant(ZoneOffset.UTC);
    private static final long MICROS = 1_710_037_800_123_456L;

    Source source;
    Dialect dialect;
    SourceConfig config;

    /** A source in which the set-up has run. */
    abstract SourceConfig database(String setUp) throws Exception;

    String instantType() {
        return "TIMESTAMP WITH TIME ZONE";
    }

    String wallClockType() {
        return "TIMESTAMP";
    }

    /** A statement that runs for a minute or more. */
    abstract String slowQuery();

    Kind booleanKind() {
        return Kind.BOOLEAN;
    }

    Path home() {
        return Path.of(".");
    }

    @BeforeAll
    void open() throws Exception {
        config = database("""
                CREATE TABLE runs (id INTEGER, tenant VARCHAR(20), code CHAR(5), amount DECIMAL(12, 3), ratio DOUBLE PRECISION,
                    passed BOOLEAN, ended %s, clock %s, run_day DATE);
                INSERT INTO runs (id, tenant, code, amount, ratio, passed) VALUES (1, 'acme', 'ab', 10.500, 0.25, TRUE), (3, 'zeta', 'z', 100, 2, FALSE);
                INSERT INTO runs (id) VALUES (2)
                """.formatted(instantType(), wallClockType()));
        source = open(TestSources.writable(config));
        dialect = source.dialect();
        source.execute("UPDATE runs SET ended = %s, clock = %s, run_day = %s WHERE id = 1"
                .formatted(dialect.literal(INSTANT), dialect.literal(CLOCK), dialect.literal(CLOCK.toLocalDate())));
    }

    Source open(SourceConfig source) {
        return new Sources(TestSources.config(home(), Set.of(), source)).get(source.name());
    }

    @AfterAll
    void close() {
        if (source != null) {
            source.close();
        }
    }

    @Test
    void columnsHaveKindsEvenWithoutRows() {
        assertThat(source.query("SELECT * FROM runs WHERE 1 = 0", 0, row -> {}))
                .extracting(Column::kind)
                .containsExactly(
                        Kind.DECIMAL,
                        Kind.TEXT,
                        Kind.TEXT,
                        Kind.DECIMAL,
                        Kind.FLOAT,
                        booleanKind(),
                        Kind.INSTANT,
                        Kind.WALL_CLOCK,
                        Kind.DATE);
    }

    @Test
    void aTypeHasItsDeclaredSize() {
        assertThat(source.query("SELECT amount FROM runs", 3, row -> {}).get(0).type())
                .endsWith("(12,3)");
    }

    @Test
    void valuesAreSpelledAlikeAndNullStaysNull() {
        assertThat(lines(source, "SELECT * FROM runs ORDER BY id"))
                .containsExactly(
                        "1|acme|ab|10.5|0.25|" + (booleanKind() == Kind.BOOLEAN ? "true" : "1")
                                + "|2024-03-10T02:30:00.123456Z|2024-03-10T02:30:00.123456|2024-03-10",
                        "2|null|null|null|null|null|null|null|null",
                        "3|zeta|z|100|2|" + (booleanKind() == Kind.BOOLEAN ? "false" : "0") + "|null|null|null");
    }

    @Test
    void everyValueFindsItsOwnRowAsALiteral() {
        List<String> names = List.of("id", "tenant", "code", "amount", "ratio", "passed", "ended", "clock", "run_day");
        List<Object> values = rows(source, "SELECT * FROM runs WHERE id = 1").get(0);
        for (int i = 0; i < names.size(); i++) {
            assertThat(lines(
                            source,
                            "SELECT id FROM runs WHERE " + names.get(i) + " = " + dialect.literal(values.get(i))))
                    .as(names.get(i))
                    .containsExactly("1");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "it's",
                "a\\",
                "\\'; DROP TABLE runs; --",
                "{fn now()} ? ?? $1 $$",
                "/* \"x\" `y`",
                "Zürich 🔔\n"
            })
    void textStaysText(String text) {
        assertThat(lines(source, "SELECT " + dialect.literal(text))).containsExactly(text);
    }

    @Test
    void aHashTellsRowsApart() {
        String hash = dialect.hash(List.of("tenant", "amount", "passed", "ended"));
        assumeThat(hash).isNotNull();
        assertThat(rows(source, "SELECT " + hash + " FROM runs"))
                .map(row -> ((BigDecimal) row.get(0)).longValueExact())
                .doesNotHaveDuplicates()
                .hasSize(3);
    }

    @Test
    void aNegativeNumberCanBeSubtracted() {
        assertThat(lines(source, "SELECT 1 -" + dialect.literal(new BigDecimal("-2.5"))))
                .containsExactly("3.5");
    }

    @Test
    void everyKindOfTimeCountsMicrosecondsInUtc() {
        String micros = String.join(
                ", ",
                dialect.epochMicros("ended", Kind.INSTANT),
                dialect.epochMicros("clock", Kind.WALL_CLOCK),
                dialect.epochMicros("run_day", Kind.DATE));
        assertThat(lines(source, "SELECT " + micros + " FROM runs WHERE id = 1"))
                .containsExactly(MICROS + "|" + MICROS + "|1710028800000000");
    }

    @Test
    void timesBeforeTheEpochAreNegative() {
        String micros =
                dialect.epochMicros(dialect.literal(LocalDateTime.parse("1969-12-31T23:59:58.5")), Kind.WALL_CLOCK);
        assertThat(lines(source, "SELECT " + micros)).containsExactly("-1500000");
    }

    @ParameterizedTest
    @ValueSource(
            longs = {
                0,
                1,
                -1,
                86_399_999_999L,
                86_400_000_000L,
                -86_400_000_000L,
                -86_400_000_001L,
                1_710_028_799_999_999L
            })
    void divisionRoundsDown(long dividend) {
        assertThat(lines(
                        source,
                        "SELECT "
                                + dialect.floorDiv(
                                        "0 + " + dialect.literal(BigDecimal.valueOf(dividend)), 86_400_000_000L)))
                .containsExactly(String.valueOf(Math.floorDiv(dividend, 86_400_000_000L)));
    }

    @Test
    void aConditionalCountIsZeroOverNoRows() {
        String count = "SELECT " + dialect.countIf("amount > 50 OR id = 0") + " FROM runs";
        assertThat(lines(source, count)).containsExactly("1");
        assertThat(lines(source, count + " WHERE 1 = 0")).containsExactly("0");
    }

    @Test
    void aLimitKeepsTheFirstRowsEvenAfterAComment() {
        assertThat(lines(source, dialect.limit("SELECT id FROM runs ORDER BY id DESC -- newest", 2)))
                .containsExactly("3", "2");
    }

    @Test
    void inlinedRowsGiveTheirNamesAndValues() {
        List<Column> columns = List.of(
                new Column("order", "", Kind.TEXT),
                new Column("Mixed Case", "", Kind.DECIMAL),
                new Column("f", "", Kind.FLOAT),
                new Column("c", "", Kind.WALL_CLOCK),
                new Column("d", "", Kind.DATE));
        List<List<Object>> rows = List.of(
                Arrays.asList(null, null, null, null, null),
                List.of("a", new BigDecimal("1.25"), 0.1, CLOCK, CLOCK.toLocalDate()));
        assertThat(rows(source, dialect.inlineRows(columns, rows))).isEqualTo(rows);
        assertThat(source.query(dialect.inlineRows(columns, List.of()), 0, row -> {}))
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("type")
                .isEqualTo(columns);
    }

    @Test
    void oneRowPastTheCapIsAnError() {
        assertThat(source.query("SELECT id FROM runs", 3, row -> {})).hasSize(1);
        assertFails(
                () -> source.query("SELECT id FROM runs", 2, row -> {}),
                SourceException.Kind.STATEMENT,
                "more than 2 rows");
    }

    @Test
    void badSqlIsOneLineAndLeavesTheSourceUsable() {
        assertFails(
                () -> lines(source, "SELECT nothing_here\nFROM runs"), SourceException.Kind.STATEMENT, "nothing_here");
        assertThat(lines(source, "SELECT count(*) FROM runs")).containsExactly("3");
    }

    @Test
    void theConsumersOwnFailureReachesTheCaller() {
        IllegalStateException own = new IllegalStateException();
        assertThatThrownBy(() -> source.query("SELECT id FROM runs", 3, row -> {
                    throw own;
                }))
                .isSameAs(own);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM runs",
                "SELECT 1; COMMIT; DELETE FROM runs",
                "WITH gone AS (DELETE FROM runs RETURNING id) SELECT * FROM gone",
                "SELECT * INTO copied FROM runs",
                "DROP TABLE runs"
            })
    void aQueryCannotWrite(String sql) {
        assertFails(() -> lines(source, sql), SourceException.Kind.STATEMENT);
        assertThat(lines(source, "SELECT count(*) FROM runs")).containsExactly("3");
    }

    @Test
    void aSemicolonInTextOrAtTheEndIsNoSecondStatement() {
        assertThat(lines(source, "SELECT 'a;b';")).containsExactly("a;b");
    }

    @Test
    void anActionAfterAQueryIsCommitted() {
        source.execute("CREATE TABLE restarts (n INTEGER)");
        assertThat(lines(source, "SELECT n FROM restarts")).isEmpty();
        source.execute("INSERT INTO restarts VALUES (1)");
        assertThat(lines(source, "SELECT n FROM restarts")).containsExactly("1");
    }

    @Test
    void onlyAWritableSourceRunsActions() {
        try (Source readOnly = open(config)) {
            assertFails(() -> readOnly.execute("DELETE FROM runs"), SourceException.Kind.STATEMENT, "writable");
        }
    }

    @Test
    void aSlowStatementEndsAtTheDeadlineAndFreesItsConnection() {
        SourceConfig single = new SourceConfig(
                "single", config.syntax(), Duration.ofMillis(1500), 1, false, List.of(), config.connection());
        try (Source hasty = open(single)) {
            assertFails(() -> lines(hasty, slowQuery()), SourceException.Kind.TIMEOUT, "timeout of 1.5s");
            assertThat(lines(hasty, "SELECT count(*) FROM runs")).containsExactly("3");
        }
    }
}
