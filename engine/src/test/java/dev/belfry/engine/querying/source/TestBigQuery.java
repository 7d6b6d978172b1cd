package dev.belfry.engine.querying.source;

import com.google.api.client.json.GenericJson;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.model.DatasetList;
import com.google.api.services.bigquery.model.DatasetReference;
import com.google.api.services.bigquery.model.GetQueryResultsResponse;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobConfigurationQuery;
import com.google.api.services.bigquery.model.JobStatistics;
import com.google.api.services.bigquery.model.JobStatus;
import com.google.api.services.bigquery.model.Streamingbuffer;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableList;
import com.google.api.services.bigquery.model.TableReference;
import com.google.api.services.bigquery.model.TableRow;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * A stand-in on loopback that Google's real client talks to. It reads and writes the classes that Google generates from
 * the API's published schema, refuses a field that they lack, and runs the SQL on DuckDB.
 */
public final class TestBigQuery implements AutoCloseable {
    public static final String PROJECT = "acme";

    /** A statement with this in it runs until it is cancelled. */
    public static final String ENDLESS = "endless";

    private static final GsonFactory JSON = GsonFactory.getDefaultInstance();
    private static final String TOKEN = "only-for-this-test";

    /** Short, so that most answers have several pages. */
    private static final int PAGE = 2;

    public final List<Job> jobs = new CopyOnWriteArrayList<>();
    public final Set<String> cancelled = ConcurrentHashMap.newKeySet();

    /** Tables that require a partition filter, each with its column. */
    public final Map<String, String> partitioned = new ConcurrentHashMap<>();

    public final Set<String> streamedTo = ConcurrentHashMap.newKeySet();
    public final Set<String> forbidden = ConcurrentHashMap.newKeySet();

    /** Each replaces the answer to one request, after that has been carried out. */
    public final Queue<Refusal> refusals = new ConcurrentLinkedQueue<>();

    public volatile long bytesPerStatement = 1L << 30;

    public static final class Refusal extends RuntimeException {
        private final int status;
        private final String reason;

        public Refusal(int status, String reason, String message) {
            super(message);
            this.status = status;
            this.reason = reason;
        }
    }

    private interface Outcome {
        GetQueryResultsResponse get() throws InterruptedException;
    }

    private final GoogleSqlOnDuckDb database = new GoogleSqlOnDuckDb();
    private final Map<String, Outcome> outcomes = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final Path keyFile;

    public TestBigQuery(Path folder) throws IOException, GeneralSecurityException, SQLException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(1024);
        String key = Base64.getEncoder()
                .encodeToString(generator.generateKeyPair().getPrivate().getEncoded());
        keyFile = Files.writeString(
                folder.resolve("key.json"),
                JSON.toString(Map.of(
                        "type", "service_account",
                        "client_id", "1",
                        "client_email", "belfry@acme.example",
                        "private_key_id", "1",
                        "private_key", "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n",
                        "token_uri", endpoint() + "/token")));
    }

    public String endpoint() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public SourceConfig config(String name) {
        return config(name, keyFile);
    }

    public SourceConfig config(String name, Path key) {
        return TestSources.source(
                name,
                Syntax.BIGQUERY,
                new SourceConfig.BigQuery(PROJECT, "EU", "main", key, endpoint(), 10L << 30, Map.of()));
    }

    /** Runs DuckDB's own SQL. */
    public void load(String sql) throws SQLException {
        database.load(sql);
    }

    public List<String> statements() {
        return jobs.stream()
                .map(job -> job.getConfiguration().getQuery().getQuery())
                .toList();
    }

    @Override
    public void close() throws SQLException {
        server.stop(0);
        threads.shutdownNow();
        database.close();
    }

    private void serve(HttpExchange exchange) throws IOException {
        int status = 200;
        Object answer;
        try {
            answer = answer(exchange);
        } catch (Refusal refusal) {
            status = refusal.status;
            answer = Map.of(
                    "error",
                    Map.of(
                            "code",
                            status,
                            "message",
                            refusal.getMessage(),
                            "errors",
                            List.of(Map.of("reason", refusal.reason, "message", refusal.getMessage()))));
        } catch (SQLException | InterruptedException e) {
            throw new IOException(e);
        }
        byte[] body = JSON.toByteArray(answer);
        exchange.getResponseHeaders().set("Content-Type", "application/json; charset=UTF-8");
        // Otherwise each answer waits for the delayed acknowledgement of its headers.
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(status, body.length);
        try (exchange) {
            exchange.getResponseBody().write(body);
        }
    }

    private Object answer(HttpExchange exchange) throws IOException, SQLException, InterruptedException {
        String path = exchange.getRequestURI().getPath();
        if (path.equals("/token")) {
            return Map.of("access_token", TOKEN, "expires_in", 3600);
        }
        if (!("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            throw new Refusal(401, "required", "Request is missing required authentication credential.");
        }
        Map<String, String> options = Stream.of(
                        String.valueOf(exchange.getRequestURI().getQuery()).split("&", -1))
                .map(option -> (option + "=").split("=", -1))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        int first = Integer.parseInt(options.getOrDefault("pageToken", "0"));
        String[] parts =
                path.replace("/bigquery/v2/projects/" + PROJECT + "/", "").split("/", -1);
        Object answer = switch (parts[0] + parts.length) {
            case "jobs1" ->
                insert(JSON.fromInputStream(
                        new GZIPInputStream(exchange.getRequestBody()), StandardCharsets.UTF_8, Job.class));
            case "jobs3" -> Map.of("cancelled", cancelled.add(parts[1]));
            case "queries2" -> results(parts[1], first, options);
            case "datasets1" -> datasets(first);
            case "datasets3" -> tables(parts[1], first);
            case "datasets4" -> table(parts[1], parts[3]);
            default -> throw new Refusal(404, "notFound", "Not found: " + path);
        };
        Refusal refusal = refusals.poll();
        if (refusal != null) {
            throw refusal;
        }
        return answer;
    }

    private Job insert(Job job) {
        JobConfiguration configuration = job.getConfiguration();
        JobConfigurationQuery query = configuration.getQuery();
        for (GenericJson part : List.of(job, job.getJobReference(), configuration, query)) {
            if (!part.getUnknownKeys().isEmpty()) {
                throw new Refusal(400, "invalid", "Unknown name " + part.getUnknownKeys());
            }
        }
        String id = job.getJobReference().getJobId();
        if (outcomes.containsKey(id)) {
            throw new Refusal(409, "duplicate", "Already Exists: Job " + id);
        }
        jobs.add(job);
        if (!Boolean.FALSE.equals(query.getUseLegacySql())) {
            throw new Refusal(400, "invalidQuery", "This is not legacy SQL");
        }
        requirePartitionFilters(query.getQuery());
        if (Boolean.TRUE.equals(configuration.getDryRun())) {
            return job.clone()
                    .setStatus(new JobStatus().setState("DONE"))
                    .setStatistics(new JobStatistics().setTotalBytesProcessed(bytesPerStatement));
        }
        outcomes.put(id, start(query));
        return job.clone().setStatus(new JobStatus().setState("RUNNING"));
    }

    private void requirePartitionFilters(String sql) {
        partitioned.forEach((table, column) -> {
            long reads =
                    Pattern.compile("`" + table + "`").matcher(sql).results().count();
            long filters = Pattern.compile("(?s)WHERE\\b.*?`" + column + "` (>=|<|IS NULL)")
                    .matcher(sql)
                    .results()
                    .count();
            if (filters < reads) {
                throw new Refusal(
                        400,
                        "invalidQuery",
                        "Cannot query over table 'acme.%s' without a filter over column(s) '%s' that can be used for partition elimination"
                                .formatted(table, column));
            }
        });
    }

    private Outcome start(JobConfigurationQuery query) {
        if (query.getQuery().contains(ENDLESS)) {
            return () -> new GetQueryResultsResponse()
                    .setJobComplete(new CountDownLatch(1).await(100, TimeUnit.MILLISECONDS));
        }
        Refusal refusal = new Refusal(
                400,
                "bytesBilledLimitExceeded",
                "Query exceeded limit for bytes billed: %s. %s or higher required."
                        .formatted(query.getMaximumBytesBilled(), bytesPerStatement));
        if (bytesPerStatement <= query.getMaximumBytesBilled()) {
            try {
                GetQueryResultsResponse all = database.run(query.getQuery());
                return all::clone;
            } catch (SQLException e) {
                refusal = new Refusal(400, "invalidQuery", e.getMessage());
            }
        }
        Refusal cause = refusal;
        return () -> {
            throw cause;
        };
    }

    private GetQueryResultsResponse results(String id, int first, Map<String, String> options)
            throws InterruptedException {
        if (!"EU".equals(options.get("location")) || !"true".equals(options.get("formatOptions.useInt64Timestamp"))) {
            throw new Refusal(404, "notFound", "Not found: Job " + id);
        }
        GetQueryResultsResponse all = outcomes.get(id).get();
        List<TableRow> rows = all.getRows();
        return rows == null ? all : all.setRows(page(rows, first)).setPageToken(next(rows, first));
    }

    private DatasetList datasets(int first) throws SQLException {
        List<String> names = database.datasets();
        return new DatasetList()
                .setDatasets(page(names, first).stream()
                        .map(name -> new DatasetList.Datasets()
                                .setDatasetReference(new DatasetReference().setDatasetId(name)))
                        .toList())
                .setNextPageToken(next(names, first));
    }

    private TableList tables(String dataset, int first) throws SQLException {
        List<String> names = database.tables(dataset);
        return new TableList()
                .setTables(page(names, first).stream()
                        .map(name -> new TableList.Tables().setTableReference(new TableReference().setTableId(name)))
                        .toList())
                .setNextPageToken(next(names, first));
    }

    private Table table(String dataset, String name) throws SQLException {
        if (forbidden.contains(name)) {
            throw new Refusal(403, "accessDenied", "Access Denied: Table " + name);
        }
        if (!database.tables(dataset).contains(name)) {
            throw new Refusal(404, "notFound", "Not found: Table " + name);
        }
        return database.table(dataset, name)
                .setStreamingBuffer(
                        streamedTo.contains(name) ? new Streamingbuffer().setEstimatedRows(BigInteger.TEN) : null);
    }

    private static <T> List<T> page(List<T> all, int first) {
        return all.subList(first, Math.min(all.size(), first + size(all)));
    }

    private static String next(List<?> all, int first) {
        return first + size(all) < all.size() ? String.valueOf(first + size(all)) : null;
    }

    private static int size(List<?> all) {
        return Math.max(PAGE, all.size() / 3);
    }
}
