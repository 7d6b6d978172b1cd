package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.PeriodValue;
import dev.belfry.engine.querying.criteria.series.Series;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every key's measure in each period of a timeline. It keeps what its judges work out, so stepping on is cheap. */
public final class History {
    private record Stretch(int first, int last) {}

    private final NumberedPeriods timeline;
    private final Map<Key, @Nullable PeriodValue[]> readings;
    private final Set<Key> older;
    private final BitSet ambiguousHour;
    private final boolean additive;
    private final Map<Key, Judge> judges = new HashMap<>();

    // Every run asks the same until the next period closes, so these are kept for as long as that period is judged.
    private final Map<Key, Verdict> verdicts = new HashMap<>();

    private final Map<Stretch, Set<Key>> present = new HashMap<>();
    private int judgedPeriod;

    /**
     * @param readings null where a period has no rows
     * @param older the keys that have rows from before the timeline
     * @param ambiguousHour the periods whose rows cannot be told from those of another
     * @param additive whether the measure is 0 for a period without rows
     */
    public History(
            NumberedPeriods timeline,
            Map<Key, @Nullable PeriodValue[]> readings,
            Set<Key> older,
            BitSet ambiguousHour,
            boolean additive) {
        this.additive = additive;
        this.ambiguousHour = ambiguousHour;
        this.timeline = timeline;
        this.readings = readings;
        this.older = older;
    }

    /** The same periods, for other keys. */
    public History part(Map<Key, @Nullable PeriodValue[]> ownReadings, Set<Key> ownOlder) {
        return new History(timeline, ownReadings, ownOlder, ambiguousHour, additive);
    }

    public NumberedPeriods timeline() {
        return timeline;
    }

    public Map<Key, @Nullable PeriodValue[]> readings() {
        return readings;
    }

    public Set<Key> older() {
        return older;
    }

    /** The keys that have rows in a period from one to the other, both included. */
    synchronized Set<Key> keysWithRows(int first, int last) {
        return present.computeIfAbsent(new Stretch(first, last), unused -> findKeys(first, last));
    }

    private Set<Key> findKeys(int first, int last) {
        Set<Key> keys = new LinkedHashSet<>();
        readings.forEach((key, periods) -> {
            int period = last;
            while (period >= first && periods[period] == null) {
                period--;
            }
            if (period >= first) {
                keys.add(key);
            }
        });
        return keys;
    }

    synchronized Verdict verdict(Key key, Monitor monitor, int period) {
        if (period != judgedPeriod) {
            judgedPeriod = period;
            verdicts.clear();
            present.clear();
        }
        return verdicts.computeIfAbsent(key, unused -> judge(key, monitor).at(period));
    }

    /** Whether the key's first row came after the period. */
    boolean beginsAfter(Key key, int period) {
        @Nullable PeriodValue[] periods = readings.get(key);
        return periods != null
                && !older.contains(key)
                && Arrays.stream(periods, 0, period + 1).allMatch(Objects::isNull);
    }

    private Judge judge(Key key, Monitor monitor) {
        return judges.computeIfAbsent(key, unused -> {
            Criterion.Periodic criterion = (Criterion.Periodic) monitor.what();
            @Nullable PeriodValue[] periods = readings.get(key);
            Series series = new Series(
                    timeline,
                    periods == null ? new PeriodValue[timeline.size()] : periods,
                    periods != null && older.contains(key),
                    ambiguousHour,
                    additive);
            return Judge.of(new JudgedKey(monitor, criterion.measure(), key, series), criterion);
        });
    }
}
