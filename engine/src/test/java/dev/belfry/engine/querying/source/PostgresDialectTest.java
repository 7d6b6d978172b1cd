package dev.belfry.engine.querying.source;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.rules.config.SourceConfig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresDialectTest extends DialectContract {
    @Override
    SourceConfig database(String setUp) {
        return TestSources.postgresConfig("db", setUp);
    }

    @Override
    String slowQuery() {
        return "SELECT pg_sleep(600)";
    }

    @Test
    void aFunctionCannotWriteOrSwitchOffReadOnly() {
        source.execute("CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM runs RETURNING 1'");
        assertFails(() -> lines(source, "SELECT wipe()"), SourceException.Kind.STATEMENT, "read-only");
        assertFails(
                () -> lines(source, "SELECT set_config('transaction_read_only', 'off', false), wipe()"),
                SourceException.Kind.STATEMENT,
                "read-write");
    }

    @Test
    void aFunctionThatCouldActOutsideTheTransactionIsRefusedUnlessKnownToBeHarmless() {
        source.execute("""
        CREATE FUNCTION from_an_extension(text) RETURNS int LANGUAGE internal VOLATILE AS 'textlen';
        CREATE FUNCTION tenant(text, text) RETURNS text LANGUAGE internal VOLATILE AS 'textcat';
        CREATE VIEW allowed AS SELECT from_an_extension('abc')""");
        try (Source fresh = open(config)) {
            for (String call :
                    List.of("From_An_Extension('a')", "('a'::text).from_an_extension", "gin_clean_pending_list(0)")) {
                assertFails(() -> lines(fresh, "SELECT " + call), SourceException.Kind.STATEMENT, "cannot call");
            }
            assertThat(lines(fresh, "SELECT * FROM allowed")).containsExactly("3");
            assertThat(lines(fresh, "SELECT r.tenant, random(), pg_total_relation_size('runs') FROM runs r"))
                    .isNotEmpty();
        }
    }

    @Test
    void theSessionIsInUtcWithoutJitWhateverAQuerySets() {
        lines(source, "SELECT set_config('TimeZone', 'Asia/Tokyo', false), set_config('jit', 'on', false)");
        assertThat(lines(source, "SELECT current_setting('TimeZone'), current_setting('jit')"))
                .containsExactly("UTC|off");
    }

    @Test
    void typesHaveTheirOwnNames() {
        assertThat(source.query("SELECT id, tenant, tenant::varchar, id::numeric, ended FROM runs", 3, row -> {}))
                .extracting(Column::type)
                .containsExactly("int4", "varchar(20)", "varchar", "numeric", "timestamptz");
    }

    @Test
    void aQuestionMarkIsAnOperator() {
        assertThat(lines(source, "SELECT '{\"a\": 1}'::jsonb ? 'a'")).containsExactly("true");
    }

    @Test
    void numbersThatAreNotFiniteArriveAsDoubles() {
        assertThat(TestSources.rows(source, "SELECT 'NaN'::numeric, 'Infinity'::float8"))
                .containsExactly(List.of(Double.NaN, Double.POSITIVE_INFINITY));
    }

    @Test
    void rowsStreamSoAnEndlessResultMeetsTheCap() {
        assertFails(
                () -> source.query("SELECT generate_series(1, 1000000000000)", 10, row -> {}),
                SourceException.Kind.STATEMENT,
                "more than 10 rows");
    }

    @Test
    void aStatementPastItsDeadlineStopsOnTheServer() {
        try (Source hasty = open(TestSources.withTimeout(config, Duration.ofSeconds(1)))) {
            assertFails(() -> lines(hasty, "SELECT pg_sleep(601)"), SourceException.Kind.TIMEOUT);
            await().atMost(Duration.ofSeconds(4))
                    .until(() -> lines(source, "SELECT pid FROM pg_stat_activity WHERE query = 'SELECT pg_sleep(601)'")
                            .isEmpty());
        }
    }

    @Test
    void nothingStaysInAServerSessionThatAPoolerMightHandToAnother() {
        for (int i = 0; i < 10; i++) {
            assertThat(lines(
                            source,
                            "SELECT current_setting('statement_timeout'), count(*) FROM pg_prepared_statements"))
                    .containsExactly("65s|0");
        }
        source.execute(
                "CREATE TABLE session AS SELECT current_setting('statement_timeout'), current_setting('jit') jit");
        assertThat(lines(source, "SELECT * FROM session")).containsExactly("0|on");
    }

    @Test
    void aStatementThatAReplicaCancelsIsSentOnceMore() {
        source.execute("""
                CREATE FUNCTION conflict_in(victim int) RETURNS int LANGUAGE plpgsql AS $$ BEGIN
                  IF victim = pg_backend_pid() THEN RAISE serialization_failure USING MESSAGE = 'conflict with recovery'; END IF;
                  RETURN 1;
                END $$""");
        try (Source replica = open(config)) {
            String first = lines(replica, "SELECT pg_backend_pid()").get(0);
            assertThat(lines(replica, "SELECT conflict_in(" + first + ")")).containsExactly("1");
            assertFails(
                    () -> lines(replica, "SELECT conflict_in(pg_backend_pid())"),
                    SourceException.Kind.STATEMENT,
                    "recovery");
        }
    }
}
