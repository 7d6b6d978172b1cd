import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.plugin.memory.MemoryPlugin;
import io.trino.server.testing.TestingTrinoServer;
import java.util.Map;

/** One Trino node on loopback, with the catalogs memory and iceberg. Takes a port, and a folder for Iceberg's files. */
class TrinoServer {
    public static void main(String[] args) throws Exception {
        TestingTrinoServer server = TestingTrinoServer.builder()
                .setProperties(Map.of("http-server.http.port", args[0], "query.max-history", "20000"))
                .build();
        server.installPlugin(new MemoryPlugin());
        server.installPlugin(new IcebergPlugin());
        server.createCatalog("memory", "memory", Map.of());
        server.createCatalog("iceberg", "iceberg", Map.of(
                "iceberg.catalog.type", "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir", "local:///",
                "fs.local.enabled", "true",
                "local.location", args[1]));
        System.out.println("ready at " + server.getBaseUrl());
        Thread.currentThread().join();
    }
}
