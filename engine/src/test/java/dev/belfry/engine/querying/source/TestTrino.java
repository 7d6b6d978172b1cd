package dev.belfry.engine.querying.source;

import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.util.UUID;

/** A Trino that is too heavy for this suite to start. {@code bench/run trino} starts one, and runs these tests on it. */
public final class TestTrino {
    public static final String ADDRESS = "BELFRY_TEST_TRINO";

    private TestTrino() {}

    public static boolean isRunning() {
        return System.getenv(ADDRESS) != null;
    }

    /** Respells the types and the quoted times of PostgreSQL's SQL. A time without an offset has no zone. */
    public static String respelled(String sql) {
        return sql.replaceAll("\\btimestamp\\b", "timestamp(6)")
                .replaceAll("\\btimestamptz\\b", "timestamp(6) with time zone")
                .replaceAll("\\btext\\b", "varchar")
                .replace("float4", "real")
                .replaceAll("'(\\d{4}-\\d\\d-\\d\\d)T([\\d:.]+)Z'", "timestamp '$1 $2 UTC'")
                .replaceAll("'(\\d{4}-\\d\\d-\\d\\d)T([\\d:.]+)'", "timestamp '$1 $2'");
    }

    public static String url(SourceConfig config) {
        return ((SourceConfig.Jdbc) config.connection().get()).url().reveal();
    }

    /** A new schema in the catalog {@code memory} or {@code iceberg}, in which the statements have run. */
    public static SourceConfig config(String name, String catalog, String setUp) {
        String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
        SourceConfig config = TestSources.source(
                name,
                Syntax.TRINO,
                TestSources.jdbc(
                        "jdbc:trino://%s/%s/%s?user=belfry".formatted(System.getenv(ADDRESS), catalog, schema)));
        try (Source source = TestSources.open(TestSources.writable(config))) {
            for (String sql : ("CREATE SCHEMA " + schema + ";" + setUp).split(";", -1)) {
                if (!sql.isBlank()) {
                    source.execute(sql);
                }
            }
        }
        return config;
    }
}
