package dev.belfry.engine.querying.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestSources;
import java.time.Instant;
import java.util.List;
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

    private static List<String> edges(Source source) {
        return new CatalogEdges(source)
                .read(Edges.NONE, Instant.EPOCH).edges().stream()
                        .map(edge -> edge.upstream() + " > " + edge.downstream())
                        .toList();
    }
}
