package dev.belfry.engine.querying.source.files;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.config.SourceConfig.FileTable;
import dev.belfry.rules.environment.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which objects are listed and fetched, against a stand-in with pages of two. {@code bench/run s3} uses a real server. */
class S3TablesTest extends FileSourceFixture {
    private final Map<String, byte[]> objects = new ConcurrentSkipListMap<>();
    private final List<String> fetched = new CopyOnWriteArrayList<>();
    private final List<String> listed = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private volatile boolean refusing;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/logs", this::answer);
        server.start();
        s3 = new SourceConfig.S3(
                null, "http://127.0.0.1:" + server.getAddress().getPort(), "key", new Secret("secret"));
        now = Instant.parse("2024-03-13T12:00:00Z");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void eachObjectIsFetchedOnceThroughARestart() throws IOException {
        inDaemon = true;
        for (int n = 1; n <= 5; n++) {
            objects.put("events/service=api/part " + n + ".json.gz", zipped(row(n)));
        }
        objects.put("events/service=api/other.txt", row(100));
        objects.put("events/_temporary/0/a.json.gz", zipped(row(100)));
        open(Map.of("app", FileTable.of("s3://logs/events/**/*.json.gz")), "");
        assertThat(query("SELECT service, sum(n), min(_file) FROM app GROUP BY 1"))
                .containsExactly("api|15|s3://logs/events/service=api/part 1.json.gz");

        restart();
        objects.put("events/service=api/part 1.json.gz", zipped(row(10)));
        objects.remove("events/service=api/part 2.json.gz");
        assertThat(query("SELECT sum(n) FROM app")).containsExactly("22");
        assertThat(fetched).hasSize(6);
    }

    @ParameterizedTest
    @ValueSource(strings = {"uuuu/MM/dd", "'dt='uuuu-MM-dd", "uuuuMMdd/HH", "'year='uuuu/'month='M/'day='d"})
    void dateFoldersOutsideTheWindowAreSkipped(String folder) throws IOException {
        for (int age : List.of(0, 1, 9, 400)) {
            String date = DateTimeFormatter.ofPattern(folder)
                    .format(now.minus(Duration.ofDays(age)).atZone(ZoneOffset.UTC));
            objects.put("2019/" + date + "/a.json", row(age));
        }
        open(Map.of("app", FileTable.of("s3://logs/**/*.json")), "");
        files.willRead(monitorWithWindow("1h").get(0), now, null);
        assertThat(query("SELECT n FROM app ORDER BY n")).containsExactly("0", "1");
        int requests = listed.size();
        query("SELECT n FROM app");
        assertThat(listed).hasSize(requests).noneMatch(prefix -> prefix.matches(".*2023.+\\d\\d?/\\D*\\d+/"));

        files.willRead(monitorWithWindow("30d").get(0), now, null);
        assertThat(query("SELECT n FROM app ORDER BY n")).containsExactly("0", "1", "9");
        assertThat(fetched).hasSize(3);
    }

    @Test
    void aTableThatHasStoppedShowsItsLastDay() throws IOException {
        objects.put("2024/01/05/a.json", row(5));
        objects.put("2024/01/06/a.json", row(6));
        open(Map.of("app", FileTable.of("s3://logs/*/*/*/*.json")), "");
        files.willRead(monitorWithWindow("1h").get(0), now, null);
        assertThat(query("SELECT n FROM app")).containsExactly("6");
    }

    @Test
    void parquetIsCopiedOnce() throws Exception {
        inDaemon = true;
        objects.put("day=2024-03-13/a.parquet", Files.readAllBytes(parquet("a.parquet", "SELECT 1 AS n")));
        open(Map.of("app", FileTable.of("s3://logs/*/*.parquet")), "");
        assertThat(query("SELECT n, day, _file FROM app"))
                .containsExactly("1|2024-03-13|s3://logs/day=2024-03-13/a.parquet");
        restart();
        assertThat(query("SELECT n FROM app")).containsExactly("1");
        assertThat(fetched).hasSize(1);
    }

    @Test
    void aRefusalIsAnErrorUntilItEnds() throws IOException {
        objects.put("a.json", row(1));
        refusing = true;
        open(Map.of("app", FileTable.of("s3://logs/a.json")), "");
        assertFails(() -> query("SELECT n FROM app"), Kind.STATEMENT, "cannot list s3://logs/a.json", "Access Denied");
        refusing = false;
        assertThat(query("SELECT n FROM app")).containsExactly("1");
    }

    private static byte[] row(int n) {
        return ("{\"n\":" + n + "}").getBytes(StandardCharsets.UTF_8);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String query = exchange.getRequestURI().getQuery();
        byte[] body;
        if (refusing) {
            body = "<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"
                    .getBytes(StandardCharsets.UTF_8);
        } else if (query == null) {
            String key = exchange.getRequestURI().getPath().substring("/logs/".length());
            fetched.add(key);
            body = objects.get(key);
        } else {
            body = page(Stream.of(query.split("&"))
                            .map(pair -> pair.split("=", 2))
                            .collect(Collectors.toMap(pair -> pair[0], pair -> pair.length > 1 ? pair[1] : "")))
                    .getBytes(StandardCharsets.UTF_8);
        }
        exchange.sendResponseHeaders(refusing ? 403 : 200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    private String page(Map<String, String> asked) {
        String prefix = asked.getOrDefault("prefix", "");
        listed.add(prefix);
        List<String> all = objects.keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .map(key -> {
                    int slash = asked.containsKey("delimiter") ? key.indexOf('/', prefix.length()) : -1;
                    return slash < 0
                            ? "<Contents><Key>%s</Key><Size>%s</Size><ETag>%s</ETag><LastModified>%s</LastModified></Contents>"
                                    .formatted(key, objects.get(key).length, Arrays.hashCode(objects.get(key)), now)
                            : "<CommonPrefixes><Prefix>" + key.substring(0, slash + 1) + "</Prefix></CommonPrefixes>";
                })
                .distinct()
                .toList();
        int from = Integer.parseInt(asked.getOrDefault("continuation-token", "0"));
        int to = Math.min(all.size(), from + 2);
        String more = to < all.size()
                ? "<IsTruncated>true</IsTruncated><NextContinuationToken>" + to + "</NextContinuationToken>"
                : "";
        return "<ListBucketResult>" + more + String.join("", all.subList(from, to)) + "</ListBucketResult>";
    }
}
