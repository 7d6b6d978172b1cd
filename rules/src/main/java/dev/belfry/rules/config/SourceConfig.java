package dev.belfry.rules.config;

import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.sql.Syntax;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of {@code sources}.
 *
 * @param allowedDestinations names or globs; {@code *} by default
 */
public record SourceConfig(
        String name,
        Syntax syntax,
        Duration timeout,
        int connections,
        boolean writable,
        List<String> allowedDestinations,
        Deferred<Connection> connection,
        LineageConfig lineage) {

    public SourceConfig(
            String name,
            Syntax syntax,
            Duration timeout,
            int connections,
            boolean writable,
            List<String> allowedDestinations,
            Deferred<Connection> connection) {
        this(name, syntax, timeout, connections, writable, allowedDestinations, connection, LineageConfig.NONE);
    }

    /** When a driver or a server gives up by itself. That is after Belfry's own deadline, which reports it. */
    public Duration backstop() {
        return timeout.plusSeconds(5);
    }

    public sealed interface Connection {
        Map<String, Secret> properties();
    }

    /**
     * Signs in with a key pair or a token.
     *
     * @param url replaces the address that follows from the account, as for PrivateLink
     */
    public record Snowflake(
            String account,
            String user,
            @Nullable String url,
            @Nullable String warehouse,
            @Nullable String role,
            @Nullable String database,
            @Nullable String schema,
            @Nullable Path privateKeyFile,
            @Nullable Secret privateKeyPassword,
            @Nullable Secret token,
            Map<String, Secret> properties)
            implements Connection {}

    /**
     * @param project runs the jobs and pays for them
     * @param credentialsFile null for Google's default credentials
     */
    public record BigQuery(
            String project,
            @Nullable String location,
            @Nullable String dataset,
            @Nullable Path credentialsFile,
            @Nullable String endpoint,
            long maxBytesBilled,
            Map<String, Secret> properties)
            implements Connection {}

    /** The types postgres, mysql, trino and jdbc. */
    public record Jdbc(
            Secret url, @Nullable String user, @Nullable Secret password, Map<String, Secret> properties)
            implements Connection {}

    public record DuckDb(
            Map<String, FileTable> tables, @Nullable Path init, S3 s3, Map<String, Secret> properties)
            implements Connection {
        public DuckDb(Map<String, FileTable> tables, @Nullable Path init, Map<String, Secret> properties) {
            this(tables, init, S3.DEFAULT, properties);
        }
    }

    /** How {@code s3://} paths are reached. The AWS SDK finds whatever is left out. */
    public record S3(
            @Nullable String region,
            @Nullable String endpoint,
            @Nullable String accessKeyId,
            @Nullable Secret secretAccessKey) {
        public static final S3 DEFAULT = new S3(null, null, null, null);
    }

    /**
     * Written as a path, or as a map when the path is not enough.
     *
     * @param path an absolute path or an {@code s3://} address, either of which may be a glob
     * @param dateFormat a strptime format, such as {@code %d/%m/%Y %H:%M}
     * @param types column names and their DuckDB types
     */
    public record FileTable(
            String path,
            @Nullable Format format,
            @Nullable LinePattern pattern,
            @Nullable String dateFormat,
            @Nullable String decimal,
            Map<String, String> types) {

        public enum Format {
            COMBINED,
            SYSLOG,
            LOGFMT,
            LINES,
            JSONL,
            CSV,
            /** The results that a dbt command leaves. */
            DBT
        }

        public static FileTable of(String path) {
            return new FileTable(path, null, null, null, null, Map.of());
        }

        public FileTable at(String otherPath) {
            return new FileTable(otherPath, format, pattern, dateFormat, decimal, types);
        }

        public boolean isOnS3() {
            return path.startsWith("s3://");
        }

        /** Whether it is declared to be a log, whose rows outlast its files. */
        public boolean isLog() {
            return format != null || pattern != null;
        }
    }
}
