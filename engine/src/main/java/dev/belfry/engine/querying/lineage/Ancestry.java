package dev.belfry.engine.querying.lineage;

import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which of some marked tables lie upstream of any table, from one pass over the edges. The tables of a cycle do not
 * count as upstream of one another.
 */
public final class Ancestry {
    /** Memory grows with marked tables times all tables. Those furthest upstream are kept. */
    private static final int MOST_MARKED = 5_000;

    private static final BitSet NONE = new BitSet();

    private static final Comparator<Graph.Node> UPSTREAM_FIRST =
            Comparator.comparingInt(Graph.Node::rank).thenComparing(Graph.Node::table);

    private final List<Graph.Node> marked;
    /** By rank, the places in {@link #marked} of the tables upstream. */
    private final BitSet[] upstream;

    public Ancestry(Graph graph, Collection<Graph.Node> tables) {
        this.marked = tables.stream()
                .distinct()
                .sorted(UPSTREAM_FIRST)
                .limit(MOST_MARKED)
                .toList();
        int ranks = graph.nodes().size();
        this.upstream = new BitSet[ranks];
        int[] firstMarked = new int[ranks + 1];
        marked.forEach(node -> firstMarked[node.rank() + 1]++);
        for (int rank = 0; rank < ranks; rank++) {
            firstMarked[rank + 1] += firstMarked[rank];
            upstream[rank] = NONE;
        }
        for (Graph.Node node : graph.nodes()) {
            int rank = node.rank();
            if (firstMarked[rank] == firstMarked[rank + 1] && upstream[rank].isEmpty()) {
                continue;
            }
            for (Graph.Node next : node.downstream()) {
                if (next.rank() != rank) {
                    if (upstream[next.rank()].isEmpty()) {
                        upstream[next.rank()] = new BitSet();
                    }
                    upstream[next.rank()].or(upstream[rank]);
                    upstream[next.rank()].set(firstMarked[rank], firstMarked[rank + 1]);
                }
            }
        }
    }

    /** Each comes before any that is built on it. */
    public Stream<Graph.Node> markedUpstreamOf(Graph.Node node) {
        return upstream[node.rank()].stream().mapToObj(marked::get);
    }

    public Stream<Graph.Node> markedUpstreamOfAny(Collection<Graph.Node> nodes) {
        BitSet any = new BitSet();
        nodes.forEach(node -> any.or(upstream[node.rank()]));
        return any.stream().mapToObj(marked::get);
    }

    public boolean isUpstream(Graph.Node markedTable, Graph.Node node) {
        int place = Collections.binarySearch(marked, markedTable, UPSTREAM_FIRST);
        return place >= 0 && upstream[node.rank()].get(place);
    }
}
