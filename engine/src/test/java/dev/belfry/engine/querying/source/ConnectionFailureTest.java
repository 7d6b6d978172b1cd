package dev.belfry.engine.querying.source;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConnectionFailureTest {
    private static final String END_SESSIONS =
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";

    private final String url = TestPostgres.newDatabase();

    @Test
    void aRefusedConnectionFailsWithItsCauseAndNotAtTheDeadline() throws IOException {
        int port;
        try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = closed.getLocalPort();
        }
        try (Source source = TestSources.open(postgres("jdbc:postgresql://127.0.0.1:" + port + "/app"))) {
            assertFails(() -> lines(source, "SELECT 1"), Kind.UNREACHABLE, "cannot connect", "refused");
            assertFails(() -> lines(source, "SELECT 1"), Kind.UNREACHABLE, "cannot connect", "refused");
        }
    }

    @Test
    void aServerThatNeverAnswersIsUnreachableAtTheDeadline() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                Source source = TestSources.open(TestSources.withTimeout(
                        postgres("jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/app"),
                        Duration.ofMillis(300)))) {
            assertFails(() -> lines(source, "SELECT 1"), Kind.UNREACHABLE, "no answer", "0.3s");
        }
    }

    @Test
    void aSourceRecoversOnceItsLoginWorks() {
        try (Source source = TestSources.open(postgres(url.replace("user=postgres", "user=latecomer")))) {
            assertFails(() -> lines(source, "SELECT 1"), Kind.UNREACHABLE, "latecomer");
            TestPostgres.execute(url, "CREATE ROLE latecomer LOGIN");
            assertThat(lines(source, "SELECT current_user")).containsExactly("latecomer");
        }
    }

    @Test
    void aStaleConnectionIsReplacedUnnoticed() {
        try (Source source = TestSources.open(postgres(url))) {
            List<String> first = lines(source, "SELECT pg_backend_pid()");
            assertThat(lines(source, "SELECT pg_backend_pid()")).isEqualTo(first);
            TestPostgres.execute(url, END_SESSIONS);
            assertThat(lines(source, "SELECT pg_backend_pid()")).hasSize(1).isNotEqualTo(first);
        }
    }

    @Test
    void aReadIsNotRetriedOnceRowsHaveBeenHandedOver() {
        try (Source source = TestSources.open(postgres(url))) {
            Set<Object> seen = new HashSet<>();
            Consumer<ResultRow> interrupting = row -> {
                if (seen.isEmpty()) {
                    TestPostgres.execute(url, END_SESSIONS);
                }
                assertThat(seen.add(row.value(0))).isTrue();
            };
            assertFails(
                    () -> source.query("SELECT generate_series(1, 50000)", 50_000, interrupting),
                    Kind.UNREACHABLE,
                    "cannot use the connection");
        }
    }

    @Test
    void anActionIsNeverRetried() {
        TestPostgres.execute(url, "CREATE SEQUENCE attempts");
        try (Source source = TestSources.open(TestSources.writable(postgres(url)))) {
            assertFails(
                    () -> source.execute(
                            "SELECT setval('attempts', (SELECT last_value + 1 FROM attempts)), pg_terminate_backend(pg_backend_pid())"),
                    Kind.UNREACHABLE);
            assertThat(lines(source, "SELECT last_value FROM attempts")).containsExactly("2");
        }
    }

    @Test
    void statementsShareTheOneConnectionThatTheServerAllows() {
        TestPostgres.execute(url, "CREATE ROLE limited LOGIN CONNECTION LIMIT 1");
        try (Source source = TestSources.open(postgres(url.replace("user=postgres", "user=limited")))) {
            List<CompletableFuture<List<String>>> calls = IntStream.range(0, 4)
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> lines(source, "SELECT 1 FROM pg_sleep(0.05)"), task -> new Thread(task).start()))
                    .toList();
            assertThat(calls).allSatisfy(call -> assertThat(call.join()).containsExactly("1"));
        }
    }

    @Test
    void aSecretInTheServersWordsIsMasked() {
        SourceConfig config = postgres(url.replace("user=postgres", "user=hunter2"));
        try (Sources sources = new Sources(TestSources.config(Path.of("."), Set.of(new Secret("hunter2")), config))) {
            assertThatThrownBy(() -> lines(sources.get("db"), "SELECT 1"))
                    .hasMessageContaining("***")
                    .hasMessageNotContaining("hunter2")
                    .hasNoCause();
        }
    }

    @Test
    void aMalformedUrlIsNotRepeated() {
        try (Source source = TestSources.open(TestSources.source(
                "db", Syntax.MYSQL, TestSources.jdbc("jdbc:mysql:127.0.0.1/app?password=hunter2")))) {
            assertThatThrownBy(() -> lines(source, "SELECT 1"))
                    .hasMessageContaining("url")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void anUnsetVariableFailsOnlyOnceTheSourceIsUsed() {
        Problem unset = new Problem("belfry.yaml", 4, 15, "APP_PASSWORD is not set", Problem.Level.ERROR);
        SourceConfig config = new SourceConfig(
                "db",
                Syntax.POSTGRES,
                Duration.ofMinutes(1),
                1,
                false,
                List.of(),
                new Deferred<>(null, List.of(unset)));
        try (Source source = TestSources.open(config)) {
            assertThat(source.dialect().syntax()).isEqualTo(Syntax.POSTGRES);
            assertFails(() -> lines(source, "SELECT 1"), Kind.UNREACHABLE, "APP_PASSWORD is not set");
        }
    }

    private static SourceConfig postgres(String url) {
        return TestSources.source("db", Syntax.POSTGRES, TestSources.jdbc(url));
    }
}
