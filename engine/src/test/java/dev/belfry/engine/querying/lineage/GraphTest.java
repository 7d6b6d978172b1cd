package dev.belfry.engine.querying.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.catalog.Namespace;
import dev.belfry.rules.model.TableId;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GraphTest {
    @Test
    void anySpellingFindsTheTable() {
        Edges edges =
                Edges.of(List.of(edge("shop.public.orders", "marts.daily"), edge("ORDERS", "other.public.orders")));
        Graph graph = new Graph(new Namespace("shop", "public"), List.of(edges));
        for (String spelling : List.of("orders", "Public.Orders", "SHOP.PUBLIC.ORDERS")) {
            assertThat(graph.find(TableId.parse(spelling)).orElseThrow().downstream())
                    .hasToString("[marts.daily, other.public.orders]");
        }
        assertThat(graph.find(TableId.parse("daily"))).isEmpty();
    }

    @Test
    void withoutTheSourcesDefaultsAShortNameMustBeUnique() {
        Graph graph = new Graph(
                Graph.UNKNOWN,
                List.of(Edges.of(List.of(edge("raw.orders", "marts.orders"), edge("marts.orders", "marts.daily")))));
        assertThat(graph.find(TableId.parse("daily"))).isPresent();
        assertThat(graph.find(TableId.parse("orders"))).isEmpty();
    }

    @Test
    void ancestryAgreesWithASearchOnRandomGraphs() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<Edges.Edge> edges = IntStream.range(0, random.nextInt(30))
                    .mapToObj(i -> edge("t" + random.nextInt(15), "t" + random.nextInt(15)))
                    .toList();
            Graph graph = new Graph(Graph.UNKNOWN, List.of(Edges.of(edges)));
            List<Graph.Node> marked =
                    graph.nodes().stream().filter(node -> random.nextBoolean()).toList();
            Ancestry ancestry = new Ancestry(graph, marked);
            for (Graph.Node node : graph.nodes()) {
                assertThat(ancestry.markedUpstreamOf(node))
                        .as("seed %s, %s", seed, node)
                        .containsExactlyInAnyOrderElementsOf(marked.stream()
                                .filter(other -> feeds(other, node) && !feeds(node, other))
                                .toList());
            }
        }
    }

    @Test
    void aVeryLongChainNeedsNoDeepStack() {
        List<Edges.Edge> chain = IntStream.range(0, 30_000)
                .mapToObj(i -> edge("t" + i, "t" + (i + 1)))
                .toList();
        Graph graph = new Graph(Graph.UNKNOWN, List.of(Edges.of(chain)));
        assertThat(new Ancestry(graph, graph.nodes().subList(0, 1))
                        .markedUpstreamOf(graph.nodes().get(30_000))
                        .toList())
                .hasToString("[t0]");
    }

    private static boolean feeds(Graph.Node from, Graph.Node to) {
        return Graph.reach(from, Graph.Node::downstream).stream().anyMatch(reached -> reached.node() == to);
    }

    private static Edges.Edge edge(String upstream, String downstream) {
        return Edges.Edge.of(TableId.parse(upstream), TableId.parse(downstream));
    }
}
