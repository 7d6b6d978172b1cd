package dev.belfry.engine.querying.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.WireMock;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestSnowflake;
import dev.belfry.engine.querying.source.TestSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CatalogEdgesTest {
    private static final String VIEWS = """
            create schema raw; create schema marts;
            create table raw.orders (id int, ts timestamp); create table raw."Sales Tax" (id int); create table raw.ts (id int);
            create table marts.orders (id int);
            create view marts.taxed as with orders as (select * from raw.orders)
              select orders.id, extract(year from ts) as y from orders join raw."Sales Tax" t on t.id = orders.id;
            create view marts.top as select id from (select id from marts.taxed) t;
            """;
    private static final List<String> EDGES =
            List.of("marts.taxed > marts.top", "raw.Sales Tax > marts.taxed", "raw.orders > marts.taxed");

    @Test
    void postgresViewsAndPartitions() {
        try (Source source = TestSources.postgres(VIEWS + """
                create table raw.x (id int) partition by list (id); create table raw.x1 partition of raw.x default;
                create materialized view marts.x as select * from raw.x1""")) {
            assertThat(edges(source)).hasSize(4).containsAll(EDGES).contains("raw.x > marts.x");
        }
    }

    @Test
    void viewDefinitionsElsewhere() {
        try (Source source = TestSources.duckdb(VIEWS)) {
            assertThat(edges(source)).isEqualTo(EDGES);
        }
    }

    /** The statements are left under {@code target/sql} for {@code .ci/parse-sql}. */
    @Test
    void snowflakesCopiesCountForFiveWeeksAfterTheyWereLastSeen() throws IOException {
        try (TestSnowflake snowflake = new TestSnowflake();
                Source source = TestSources.open(snowflake.config("db"))) {
            answer(snowflake, "object_dependencies", List.of(List.of("DB", "RAW", "A", "DB", "MARTS", "V")), 6);
            answer(snowflake, "access_history", List.of(List.of("DB.RAW.A", "DB.MARTS.\"b.c\"")), 2);
            Edges first = new CatalogEdges(source).read(Edges.NONE, Instant.EPOCH);
            assertThat(first.edges()).map(edge -> edge.downstream().name()).containsExactly("V", "b.c");

            answer(snowflake, "access_history", List.of(), 2);
            assertThat(new CatalogEdges(source).read(first, Instant.EPOCH.plus(Duration.ofDays(34))))
                    .isEqualTo(first);
            assertThat(new CatalogEdges(source)
                            .read(first, Instant.EPOCH.plus(Duration.ofDays(35)))
                            .edges())
                    .hasSize(1);
            Files.writeString(
                    Files.createDirectories(Path.of("target/sql/snowflake")).resolve("lineage.sql"),
                    snowflake.requests(TestSnowflake.QUERY).stream()
                            .map(request -> request.get("sqlText").asText())
                            .filter(sql -> sql.contains("account_usage"))
                            .distinct()
                            .collect(Collectors.joining("\n;\n")));
        }
    }

    private static void answer(TestSnowflake snowflake, String view, List<List<String>> rows, int columns) {
        snowflake
                .server()
                .stubFor(WireMock.post(WireMock.urlPathEqualTo(TestSnowflake.QUERY))
                        .withRequestBody(WireMock.containing(view))
                        .willReturn(TestSnowflake.result(
                                IntStream.range(0, columns)
                                        .mapToObj(i -> "C" + i + " text")
                                        .toList(),
                                rows)));
    }

    private static List<String> edges(Source source) {
        return new CatalogEdges(source)
                .read(Edges.NONE, Instant.EPOCH).edges().stream()
                        .map(edge -> edge.upstream() + " > " + edge.downstream())
                        .toList();
    }
}
