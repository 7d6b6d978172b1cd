package dev.belfry.engine.querying.lineage;

import dev.belfry.engine.querying.source.catalog.Namespace;
import dev.belfry.rules.model.TableId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The lineage of one source. It does not change once it is made. Names ignore letter case. */
public final class Graph {
    /** For a source that has not been asked, or cannot be. */
    public static final Namespace UNKNOWN = new Namespace(null, null);

    public static final Graph EMPTY = new Graph(UNKNOWN, List.of());

    /** A table. Each has one node, so nodes compare by identity. */
    public static final class Node {
        private final TableId table;
        private final List<Node> upstream = new ArrayList<>(0);
        private final List<Node> downstream = new ArrayList<>(0);
        private final List<Edges.Dashboard> dashboards = new ArrayList<>(0);
        private int rank = -1;

        private Node(TableId table) {
            this.table = table;
        }

        public TableId table() {
            return table;
        }

        public Collection<Node> upstream() {
            return Collections.unmodifiableCollection(upstream);
        }

        public Collection<Node> downstream() {
            return Collections.unmodifiableCollection(downstream);
        }

        public List<Edges.Dashboard> dashboards() {
            return Collections.unmodifiableList(dashboards);
        }

        /** Higher than that of every table upstream, except that the tables of a cycle share theirs. */
        public int rank() {
            return rank;
        }

        @Override
        public String toString() {
            return table.toString();
        }
    }

    /** @param through the table one step nearer to the start */
    public record Reached(Node node, int steps, Node through) {}

    private final Namespace namespace;
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Map<String, List<Node>> byOwnName = new HashMap<>();
    private final List<Node> ranked = new ArrayList<>();

    public Graph(Namespace namespace, Collection<Edges> readings) {
        this.namespace = namespace;
        Set<List<Node>> joined = new HashSet<>();
        for (Edges reading : readings) {
            for (Edges.Edge edge : reading.edges()) {
                Node upstream = add(edge.upstream());
                Node downstream = add(edge.downstream());
                if (!upstream.equals(downstream) && joined.add(List.of(upstream, downstream))) {
                    upstream.downstream.add(downstream);
                    downstream.upstream.add(upstream);
                }
            }
            reading.dashboards()
                    .forEach(dashboard -> dashboard
                            .reads()
                            .forEach(table -> add(table).dashboards.add(dashboard)));
        }
        rank();
    }

    /** Where the source's defaults are not known, a short name finds its table if only one can be meant. */
    public Optional<Node> find(TableId table) {
        TableId resolved = namespace.resolve(table);
        Node exact = nodes.get(lower(resolved.toString()));
        if (exact != null || (namespace.database() != null && resolved.schema() != null)) {
            return Optional.ofNullable(exact);
        }
        List<Node> possible = byOwnName.getOrDefault(lower(table.name()), List.of()).stream()
                .filter(node -> node.table.mayBe(resolved))
                .toList();
        return possible.size() == 1 ? Optional.of(possible.get(0)) : Optional.empty();
    }

    /** By rank. */
    public List<Node> nodes() {
        return Collections.unmodifiableList(ranked);
    }

    /** Every other table in one direction, such as {@code Node::upstream}, the nearest first. */
    public static List<Reached> reach(Node start, Function<Node, Collection<Node>> direction) {
        List<Reached> reached = new ArrayList<>(List.of(new Reached(start, 0, start)));
        Set<Node> seen = new HashSet<>(List.of(start));
        for (int i = 0; i < reached.size(); i++) {
            Reached from = reached.get(i);
            for (Node next : direction.apply(from.node())) {
                if (seen.add(next)) {
                    reached.add(new Reached(next, from.steps() + 1, from.node()));
                }
            }
        }
        return reached.subList(1, reached.size());
    }

    /** The dashboards that read a table, or any table built on it, by name. */
    public static List<Edges.Dashboard> dashboardsBehind(Node start) {
        Set<Edges.Dashboard> dashboards = new HashSet<>(start.dashboards);
        reach(start, Node::downstream).forEach(reached -> dashboards.addAll(reached.node().dashboards));
        return dashboards.stream()
                .sorted(Comparator.comparing(Edges.Dashboard::name))
                .toList();
    }

    private Node add(TableId table) {
        TableId resolved = namespace.resolve(table);
        return nodes.computeIfAbsent(lower(resolved.toString()), unused -> {
            Node node = new Node(resolved);
            byOwnName
                    .computeIfAbsent(lower(table.name()), name -> new ArrayList<>(1))
                    .add(node);
            return node;
        });
    }

    /** Kosaraju's algorithm, which finds the cycles in an order that has upstream tables first. */
    private void rank() {
        int rank = 0;
        for (Node first : lastFinishedFirst()) {
            if (first.rank < 0) {
                first.rank = rank;
                int next = ranked.size();
                for (ranked.add(first); next < ranked.size(); next++) {
                    for (Node inCycle : ranked.get(next).upstream) {
                        if (inCycle.rank < 0) {
                            inCycle.rank = rank;
                            ranked.add(inCycle);
                        }
                    }
                }
                rank++;
            }
        }
    }

    /** A depth-first search with a stack of its own, since a chain may be thousands of tables long. */
    private Deque<Node> lastFinishedFirst() {
        record Visit(Node node, Iterator<Node> rest) {}
        Deque<Node> finished = new ArrayDeque<>();
        Deque<Visit> path = new ArrayDeque<>();
        Set<Node> seen = new HashSet<>();
        for (Node start : nodes.values()) {
            if (seen.add(start)) {
                path.push(new Visit(start, start.downstream.iterator()));
            }
            while (!path.isEmpty()) {
                Iterator<Node> rest = path.element().rest();
                if (rest.hasNext()) {
                    Node next = rest.next();
                    if (seen.add(next)) {
                        path.push(new Visit(next, next.downstream.iterator()));
                    }
                } else {
                    finished.push(path.pop().node());
                }
            }
        }
        return finished;
    }

    static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
