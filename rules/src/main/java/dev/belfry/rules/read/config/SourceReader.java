package dev.belfry.rules.read.config;

import static dev.belfry.rules.yaml.Types.ANY_TEXT;
import static dev.belfry.rules.yaml.Types.BOOLEAN;
import static dev.belfry.rules.yaml.Types.REFERENCE;
import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.integer;

import dev.belfry.rules.config.LineageConfig;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.sql.AuthorSql;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.text.ByteSizes;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Spelling;
import dev.belfry.rules.yaml.Type;
import dev.belfry.rules.yaml.Variants;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads one of {@code sources}. */
final class SourceReader {
    private static final Shape COMMON = new Shape();
    private static final Field<Duration> TIMEOUT =
            COMMON.optional("timeout", SPAN, "how long a statement may take; default 60s");
    private static final Field<Integer> CONNECTIONS =
            COMMON.optional("connections", integer(1, 100), "how many statements run at once; default 4");
    private static final Field<Map<String, String>> PROPERTIES =
            COMMON.optional("properties", ANY_TEXT.byName(), "settings passed to the driver");
    private static final Field<List<Located<String>>> ALLOWED = COMMON.optional(
            "allowed_destinations",
            REFERENCE.located().list(),
            "names or globs of the destinations that its rules may use; default all");
    private static final Field<Boolean> WRITABLE =
            COMMON.optional("writable", BOOLEAN, "true opens it to actions and closes it to rules");

    private static final Shape EDGES = new Shape();
    private static final Field<String> MANIFEST = EDGES.optional("dbt", TEXT, "the path of dbt's manifest.json");
    private static final Field<Boolean> CATALOG =
            EDGES.optional("catalog", BOOLEAN, "true reads the views, and on Snowflake also the copies");
    private static final Field<String> EDGE_QUERY =
            EDGES.optional("query", TEXT, "a statement that gives the columns upstream and downstream");
    private static final Field<Fields> LINEAGE =
            COMMON.optional("lineage", EDGES.type(), "where to learn which table is built on which");

    private static final Variants TYPES = new Variants();

    private static final Shape SNOWFLAKE = TYPES.add("snowflake", COMMON);
    private static final Field<String> ACCOUNT =
            SNOWFLAKE.required("account", TEXT, "the account identifier, such as acme-us");
    private static final Field<String> LOGIN = SNOWFLAKE.required("user", TEXT, "the user to sign in as");
    private static final Field<String> ADDRESS =
            SNOWFLAKE.optional("url", TEXT, "replaces the address that follows from the account");
    private static final Field<String> WAREHOUSE =
            SNOWFLAKE.optional("warehouse", TEXT, "the warehouse that runs the statements");
    private static final Field<String> ROLE = SNOWFLAKE.optional("role", TEXT, "the role to use");
    private static final Field<String> DATABASE = SNOWFLAKE.optional("database", TEXT, "the default database");
    private static final Field<String> SCHEMA = SNOWFLAKE.optional("schema", TEXT, "the default schema");
    private static final Field<String> KEY_FILE =
            SNOWFLAKE.optional("private_key_file", TEXT, "the user's private key, as PKCS #8");
    private static final Field<String> KEY_PASSWORD =
            SNOWFLAKE.optional("private_key_password", ANY_TEXT, "the password of an encrypted private key");
    private static final Field<String> TOKEN = SNOWFLAKE.optional("token", TEXT, "an access token, in place of a key");

    private static final long USUAL_MAX_BYTES = ByteSizes.parse("10GB");
    private static final Shape BIGQUERY = TYPES.add("bigquery", COMMON);
    private static final Field<String> PROJECT =
            BIGQUERY.required("project", TEXT, "the project that runs the jobs and pays for them");
    private static final Field<String> LOCATION =
            BIGQUERY.optional("location", TEXT, "where the datasets are, such as EU or us-east1");
    private static final Field<String> DATASET = BIGQUERY.optional("dataset", TEXT, "the default dataset");
    private static final Field<String> CREDENTIALS_FILE = BIGQUERY.optional(
            "credentials_file", TEXT, "a service account's JSON key; default Google's default credentials");
    private static final Field<String> ENDPOINT = BIGQUERY.optional(
            "endpoint",
            TEXT.where(
                    url -> url.matches("https?://[^\\s/]+/?"),
                    "this must be an address such as https://bigquery.example.com"),
            "replaces the API's address");
    private static final Field<Long> MAX_BYTES_BILLED = BIGQUERY.optional(
            "max_bytes_billed",
            TEXT.map(ByteSizes::parse)
                    .where(
                            bytes -> bytes >= ByteSizes.parse("10MB"),
                            "BigQuery bills at least 10MB, so this must be 10MB or more")
                    .described("type", List.of("string", "integer")),
            "a statement that would be billed for more is refused; default 10GB");

    /** Also the keys of a cluster's {@code state}. */
    static final Shape SERVER = new Shape();

    static final Field<String> URL = SERVER.required(
            "url",
            TEXT.where(
                    url -> url.startsWith("jdbc:"),
                    "this must be a JDBC address, such as jdbc:postgresql://host/database"),
            "the JDBC address");
    static final Field<String> USER = SERVER.optional("user", TEXT, "the user to sign in as");
    static final Field<String> PASSWORD = SERVER.optional("password", ANY_TEXT, "the user's password");
    private static final Field<String> DIALECT = TYPES.add("jdbc", COMMON, SERVER)
            .optional(
                    "dialect",
                    TEXT.where(
                            name -> name.equalsIgnoreCase("ansi"),
                            "the only dialect is ansi; BigQuery and Trino have a type of their own"),
                    "the SQL that the database speaks; default ansi");

    private static final Shape DUCKDB = TYPES.add("duckdb", COMMON);
    private static final Field<Map<String, SourceConfig.FileTable>> TABLES =
            DUCKDB.optional("tables", FileTableReader.TABLE.byName().atMost(10_000), "table names and their files");
    private static final Field<Fields> S3 =
            DUCKDB.optional("s3", FileTableReader.S3.type(), "how s3:// paths are reached");
    private static final Field<String> INIT =
            DUCKDB.optional("init", TEXT, "a file of SQL that runs once as the database opens");

    static {
        // Every other database is reached by a JDBC address.
        for (Syntax syntax :
                EnumSet.complementOf(EnumSet.of(Syntax.SNOWFLAKE, Syntax.BIGQUERY, Syntax.DUCKDB, Syntax.ANSI))) {
            TYPES.add(syntax.name().toLowerCase(Locale.ROOT), COMMON, SERVER);
        }
    }

    static final Type<Variants.Variant> TYPE = TYPES.type();

    private final Environment environment;
    private final Set<String> destinations;

    SourceReader(Environment environment, Set<String> destinations) {
        this.environment = environment;
        this.destinations = destinations;
    }

    SourceConfig read(String name, Node node) {
        List<Problem> unset = new ArrayList<>();
        ReadContext context = environment.context(unset);
        Variants.Variant variant = ReadContext.need(TYPE.read(node, context));
        Fields source = variant.fields();
        String dialect = variant.type().equals("jdbc") ? source.validOr(DIALECT, "ansi") : variant.type();
        Syntax syntax = Syntax.valueOf(dialect.toUpperCase(Locale.ROOT));
        SourceConfig.Connection connection = context.attempt(node.at(), () -> switch (variant.type()) {
            case "snowflake" -> snowflake(source);
            case "bigquery" -> bigQuery(source);
            case "duckdb" -> duckDb(source);
            default ->
                new SourceConfig.Jdbc(
                        environment.url(source.need(URL)),
                        source.get(USER),
                        environment.secretIfAny(source.get(PASSWORD)),
                        properties(source));
        });
        return new SourceConfig(
                name,
                syntax,
                source.validOr(TIMEOUT, Duration.ofSeconds(60)),
                source.validOr(CONNECTIONS, 4),
                source.validOr(WRITABLE, false),
                Objects.requireNonNullElse(source.attempt(ALLOWED, globs -> allowed(globs, context)), List.of("*")),
                new Deferred<>(connection, List.copyOf(unset)),
                Objects.requireNonNullElse(
                        source.attempt(LINEAGE, edges -> lineage(edges, syntax)), LineageConfig.NONE));
    }

    private LineageConfig lineage(Fields edges, Syntax syntax) {
        boolean catalog = edges.validOr(CATALOG, false);
        if (catalog && syntax == Syntax.BIGQUERY) {
            edges.error(CATALOG, "BigQuery's catalog has no lineage that Belfry reads; use dbt or query");
        }
        return new LineageConfig(
                edges.attempt(MANIFEST, environment::path),
                catalog,
                edges.attempt(EDGE_QUERY, sql -> AuthorSql.query(syntax, sql)));
    }

    private List<String> allowed(List<Located<String>> globs, ReadContext context) {
        for (Located<String> glob : globs) {
            if (!glob.value().contains("*") && !destinations.contains(glob.value())) {
                context.error(glob.at(), Spelling.unknown("destination", glob.value(), destinations));
            }
        }
        return globs.stream().map(Located::value).toList();
    }

    private SourceConfig.Connection snowflake(Fields source) {
        boolean hasKey = source.oneOf(KEY_FILE, TOKEN).equals(KEY_FILE);
        return new SourceConfig.Snowflake(
                source.need(ACCOUNT),
                source.need(LOGIN),
                source.has(ADDRESS) ? environment.url(source.need(ADDRESS)).reveal() : null,
                source.get(WAREHOUSE),
                source.get(ROLE),
                source.get(DATABASE),
                source.get(SCHEMA),
                hasKey ? environment.path(source.need(KEY_FILE)) : null,
                environment.secretIfAny(source.get(KEY_PASSWORD)),
                environment.secretIfAny(source.get(TOKEN)),
                properties(source));
    }

    private SourceConfig.Connection bigQuery(Fields source) {
        return new SourceConfig.BigQuery(
                source.need(PROJECT),
                source.get(LOCATION),
                source.get(DATASET),
                source.has(CREDENTIALS_FILE) ? environment.path(source.need(CREDENTIALS_FILE)) : null,
                source.get(ENDPOINT),
                source.or(MAX_BYTES_BILLED, USUAL_MAX_BYTES),
                properties(source));
    }

    private SourceConfig.Connection duckDb(Fields source) {
        Map<String, SourceConfig.FileTable> tables = new LinkedHashMap<>(source.or(TABLES, Map.of()));
        tables.replaceAll((name, table) ->
                table.isOnS3() ? table : table.at(environment.path(table.path()).toString()));
        return new SourceConfig.DuckDb(
                Collections.unmodifiableMap(tables),
                source.has(INIT) ? environment.path(source.need(INIT)) : null,
                source.has(S3) ? FileTableReader.s3(source.need(S3), environment) : SourceConfig.S3.DEFAULT,
                properties(source));
    }

    private Map<String, Secret> properties(Fields source) {
        return environment.settings(source.or(PROPERTIES, Map.of()));
    }
}
