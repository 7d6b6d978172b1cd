package dev.belfry.engine.querying.plan.cells;

import dev.belfry.engine.querying.plan.measure.Formula;
import dev.belfry.engine.querying.plan.measure.MeasureSql;
import dev.belfry.engine.querying.plan.measure.Merging;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out measures over any span from the cells of a regular grid, which hold the measures' parts. */
public final class MergedCells {
    private final Cells cells;
    private final List<Formula> formulas;
    private final List<MeasureSql> parts;
    private final List<String> functions;
    private final int[][] places;
    private final double[] limits;
    private final @Nullable SlidingSpan[] windows;

    private MergedCells(Cells cells, List<MeasureSql> measures, Criterion criterion) {
        this.limits = criterion.fixedLimits().stream()
                .flatMap(each -> each.bySeverity().values().stream())
                .mapToDouble(Number::doubleValue)
                .toArray();
        this.cells = cells;
        this.formulas = measures.stream()
                .map(measure -> Objects.requireNonNull(measure.formula()))
                .toList();
        this.parts = parts(measures);
        this.functions = parts.stream()
                .map(part -> part.soleCall().orElseThrow().function())
                .toList();
        this.places = formulas.stream()
                .map(formula ->
                        formula.parts().stream().mapToInt(parts::indexOf).toArray())
                .toArray(int[][]::new);
        this.windows = new SlidingSpan[cells.keys().size()];
    }

    public static boolean suits(List<MeasureSql> measures) {
        return measures.stream().allMatch(measure -> measure.formula() != null);
    }

    /** The aggregates to read for each bucket. The measures must {@link #suits suit}. */
    public static List<MeasureSql> parts(List<MeasureSql> measures) {
        return measures.stream()
                .flatMap(measure -> Objects.requireNonNull(measure.formula()).parts().stream())
                .distinct()
                .toList();
    }

    /** Empty if merging these cells could give another result than the database would. */
    public static Optional<MergedCells> of(Cells cells, List<MeasureSql> measures, Criterion criterion) {
        return cells.view(
                MergedCells.class,
                () -> Optional.of(new MergedCells(cells, measures, criterion)).filter(MergedCells::isSound));
    }

    /** Whether two keys differ only in ways that a collation may ignore, so that only the database can group them. */
    public static boolean hasLookalikes(List<Key> keys) {
        return keys.size() > 1
                && keys.stream()
                                .map(key -> Merging.folded(key.values()))
                                .distinct()
                                .count()
                        < keys.size();
    }

    private boolean isSound() {
        return !hasLookalikes(cells.keys())
                && (cells.columns().isEmpty()
                        || IntStream.range(0, formulas.size())
                                .allMatch(i -> formulas.get(i)
                                        .canMerge(Arrays.stream(places[i])
                                                .mapToObj(cells.columns()::get)
                                                .toList())));
    }

    /**
     * A key's measures over a span, any of which may be {@link Formula#UNDECIDED}. Null if it has no rows there. It is
     * the same array as last time if the span holds the same cells.
     */
    public synchronized @Nullable Object @Nullable [] values(int key, long start, long end) {
        SlidingSpan window = windows[key];
        if (window == null) {
            window = new SlidingSpan(key);
            windows[key] = window;
        }
        return window.values(start, end);
    }

    /** Frees the partial results that make the key's next span quick to compute. */
    public synchronized void forget(int key) {
        windows[key] = null;
    }

    private @Nullable Object[] sum(@Nullable Object[] some, @Nullable Object[] others) {
        @Nullable Object[] all = new Object[some.length];
        for (int i = 0; i < all.length; i++) {
            all[i] = Merging.merged(functions.get(i), some[i], others[i]);
        }
        return all;
    }

    /**
     * One key's last span, split at a pivot into partial results on each side. Moving it costs the same however long it
     * is.
     */
    private final class SlidingSpan {
        /** For each cell from the pivot back to the span's first, the merged parts from that cell to the pivot. */
        private final List<@Nullable Object[]> tails = new ArrayList<>();

        private final int least;
        private final int limit;
        private int first;
        private int pivot;
        private int end;
        private @Nullable Object[] head = {};
        private @Nullable Object @Nullable [] values;

        SlidingSpan(int key) {
            least = cells.first(key);
            limit = cells.first(key + 1);
            first = least;
            pivot = least;
            end = least;
        }

        @Nullable
        Object @Nullable [] values(long from, long to) {
            int newFirst = seek(from, first);
            int newEnd = seek(to, end);
            if (newFirst != first || newEnd != end) {
                if (newFirst < first || newFirst >= pivot || newEnd < end) {
                    pivotAt(newFirst, newEnd);
                }
                for (first = newFirst; end < newEnd; end++) {
                    head = sum(head, cells.values(end));
                }
                values = first < end ? measures(sum(tails.get(pivot - 1 - first), head)) : null;
            }
            return values;
        }

        /** Spans move in small steps, so the search starts nearby. */
        private int seek(long time, int near) {
            int cell = near;
            while (cell > least && cells.start(cell - 1) >= time) {
                cell--;
            }
            while (cell < limit && cells.start(cell) < time) {
                cell++;
            }
            return cell;
        }

        private void pivotAt(int newFirst, int newEnd) {
            pivot = newEnd;
            end = newEnd;
            head = new Object[parts.size()];
            tails.clear();
            @Nullable Object[] tail = head;
            for (int cell = newEnd - 1; cell >= newFirst; cell--) {
                tail = sum(cells.values(cell), tail);
                tails.add(tail);
            }
        }

        private @Nullable Object[] measures(@Nullable Object[] merged) {
            @Nullable Object[] measures = new Object[formulas.size()];
            Arrays.setAll(measures, i -> formulas.get(i).value(place -> merged[places[i][place]], limits));
            return measures;
        }
    }
}
