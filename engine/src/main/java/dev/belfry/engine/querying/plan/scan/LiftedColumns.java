package dev.belfry.engine.querying.plan.scan;

import dev.belfry.engine.querying.plan.sql.Filter;
import dev.belfry.engine.querying.plan.sql.Sql;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.support.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The SQL for columns that were moved from WHERE into GROUP BY, so that monitors which differ in a literal share a
 * scan. Only the database can say which literal a group equals, because of collation, padding and coercion. To keep
 * that SQL short, a column's literals are arranged in a square, and IN tests find the row and the column.
 */
final class LiftedColumns {
    /** Each IN test that holds adds this to its number, so that a value which matches two tests can be detected. */
    private static final int HIT = 1_000;

    private static final int MAX_BRANCHES = 64;
    private static final int MAX_LITERALS = 2_500;

    private final List<String> columns;
    private final Set<Tuple> tuples;
    private final List<List<String>> literals;

    LiftedColumns(List<Filter.Operand> lifted, Set<Tuple> tuples) {
        this.columns = lifted.stream().map(Filter.Operand::column).toList();
        this.tuples = tuples;
        this.literals = IntStream.range(0, columns.size())
                .mapToObj(i -> literals(tuples, i))
                .toList();
    }

    /** Whether one statement can hold them. */
    static boolean fits(Set<Tuple> tuples) {
        return tuples.size() <= MAX_LITERALS
                || IntStream.range(0, tuples.iterator().next().literals().size())
                        .allMatch(i -> literals(tuples, i).size() <= MAX_LITERALS);
    }

    private static List<String> literals(Collection<Tuple> tuples, int column) {
        return tuples.stream()
                .map(tuple -> tuple.literals().get(column))
                .distinct()
                .toList();
    }

    List<String> columns() {
        return columns;
    }

    /**
     * The conditions that select the wanted rows. If one IN list for each column would make an index visit many
     * unwanted combinations, they are spelled out.
     */
    List<String> conditions(boolean indexed) {
        double combinations = literals.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
        if (!indexed || combinations <= 2.0 * tuples.size()) {
            return lists(tuples);
        }
        int fewest = literals.indexOf(Collections.min(literals, Comparator.comparing(List::size)));
        Collection<List<Tuple>> branches =
                Lists.grouped(tuples, tuple -> tuple.literals().get(fewest)).values();
        return branches.size() > MAX_BRANCHES
                ? lists(tuples)
                : List.of(Sql.anyOf(branches.stream()
                        .map(branch -> String.join(" AND ", lists(branch)))
                        .toList()));
    }

    /** Two expressions for each column, which {@link #tuple} reads. */
    List<String> selected() {
        List<String> selected = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            List<String> all = literals.get(i);
            int side = side(i);
            selected.add(whichOf(columns.get(i), Lists.chunks(all, side)));
            selected.add(whichOf(
                    columns.get(i),
                    IntStream.range(0, side)
                            .mapToObj(first -> IntStream.iterate(first, n -> n < all.size(), n -> n + side)
                                    .mapToObj(all::get)
                                    .toList())
                            .toList()));
        }
        return selected;
    }

    Tuple tuple(ResultRow row, int first) {
        List<String> tuple = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            tuple.add(literals.get(i).get(number(row, first + 2 * i) * side(i) + number(row, first + 2 * i + 1)));
        }
        return new Tuple(tuple);
    }

    private List<String> lists(Collection<Tuple> wanted) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> in(columns.get(i), literals(wanted, i)))
                .toList();
    }

    private int side(int column) {
        return (int) Math.ceil(Math.sqrt(literals.get(column).size()));
    }

    private static String whichOf(String column, List<List<String>> lists) {
        return IntStream.range(0, lists.size())
                .mapToObj(n -> "CASE WHEN " + in(column, lists.get(n)) + " THEN " + (HIT + n) + " ELSE 0 END")
                .collect(Collectors.joining(" + "));
    }

    private static String in(String column, List<String> literals) {
        return literals.size() == 1
                ? column + " = " + literals.get(0)
                : column + " IN (" + String.join(", ", literals) + ")";
    }

    private static int number(ResultRow row, int column) {
        long sum = Sql.integer(row.value(column));
        if (sum / HIT != 1) {
            throw new IllegalStateException("the database takes two literals for the same value");
        }
        return (int) (sum - HIT);
    }
}
