package dev.belfry.engine.querying.criteria.history;

import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.criteria.series.PeriodValue;
import dev.belfry.engine.querying.criteria.series.Series;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.criteria.Periodic;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Every key's measure in each period of a timeline. It keeps what its judges work out, so stepping on is cheap. */
public final class History {
    private static final int SELDOM_DAYS = 6;
    private static final int SELDOM_WITHIN_DAYS = 70;

    private record Stretch(int first, int last) {}

    private final NumberedPeriods timeline;
    private final Map<Key, PeriodValue.ByPeriod> readings;

    private final BitSet unknown;
    private final boolean additive;
    private final Instant readFrom;
    private final Map<Key, Judge> judges = new HashMap<>();

    // Every run asks the same until the next period closes, so these are kept for as long as that period is judged.
    private final Map<Key, Verdict> verdicts = new HashMap<>();

    private final Map<Stretch, Set<Key>> present = new HashMap<>();
    private int judgedPeriod;

    /** The keys that have rows from shortly before the timeline. Null while that is not known, and matters. */
    private @Nullable Set<Key> older;

    /**
     * @param unknown the periods that have no snapshot, or whose rows cannot be told from those of another
     * @param additive whether the measure is 0 for a period without rows
     * @param readFrom the periods before this are kept from an earlier reading
     */
    public History(
            NumberedPeriods timeline,
            Map<Key, PeriodValue.ByPeriod> readings,
            BitSet unknown,
            boolean additive,
            Instant readFrom) {
        this.readFrom = readFrom;
        this.additive = additive;
        this.unknown = unknown;
        this.timeline = timeline;
        this.readings = readings;
        int opening = IntStream.range(0, timeline.size())
                .filter(timeline::counts)
                .findFirst()
                .orElse(0);
        // An empty first period is a miss for an old key, and nothing for a new one.
        boolean inDoubt = readings.values().stream().anyMatch(periods -> isEmptyThrough(periods, opening));
        this.older = inDoubt ? null : Set.of();
    }

    public NumberedPeriods timeline() {
        return timeline;
    }

    Instant readFrom() {
        return readFrom;
    }

    /** Whether the key had begun by then, and all that the period is compared with is on the timeline. */
    synchronized boolean canGrade(Key key, Monitor monitor, int period) {
        Duration reach = Judge.reachOfGrade((Periodic) monitor.what(), monitor.calendar() != null);
        return timeline.counts(period) && timeline.firstWithin(reach, period) > 0 && !beginsAfter(key, period);
    }

    synchronized PeriodEvidence.Graded graded(Key key, Monitor monitor, int period) {
        return judge(key, monitor).graded(period, timeline.start(period));
    }

    /** The verdict, with the figures of this period behind its evidence. */
    Verdict about(int period, Monitor monitor, Verdict verdict) {
        var evidence = new PeriodEvidence(verdict.evidence(), this, monitor, verdict.key(), period);
        return new Verdict(verdict.key(), verdict.status(), verdict.severity(), verdict.value(), evidence);
    }

    synchronized boolean needsOlderKeys() {
        return older == null;
    }

    synchronized History withOlderKeys(Set<Key> keys) {
        older = keys;
        return this;
    }

    private boolean isOlder(Key key) {
        return older != null && older.contains(key);
    }

    private static boolean isEmptyThrough(PeriodValue.ByPeriod periods, int last) {
        return IntStream.rangeClosed(0, last).allMatch(period -> periods.at(period) == null);
    }

    /** As {@link #verdict}, for a period that is not asked for at every run. */
    synchronized Verdict earlierVerdict(Key key, Monitor monitor, int period) {
        return judge(key, monitor).at(period);
    }

    /** The keys that have rows in a period from one to the other, both included. */
    synchronized Set<Key> keysWithRows(int first, int last) {
        return present.computeIfAbsent(new Stretch(first, last), unused -> findKeys(first, last));
    }

    Set<Key> findKeys(int first, int last) {
        Set<Key> keys = new LinkedHashSet<>();
        readings.forEach((key, periods) -> {
            int period = last;
            while (period >= first && periods.at(period) == null) {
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
        return verdicts.computeIfAbsent(
                key, unused -> about(period, monitor, judge(key, monitor).at(period)));
    }

    /** The keys that seldom have rows, and whose monthly load is missing from the period. */
    synchronized Set<Key> missingMonthlyLoad(Monitor monitor, int period) {
        return present.computeIfAbsent(new Stretch(-1, period), unused -> {
            Set<Key> keys = new LinkedHashSet<>();
            readings.forEach((key, periods) -> {
                if (periods.at(period) == null
                        && isSeldom(periods, period)
                        && judge(key, monitor).missesMonthlyLoad(period)) {
                    keys.add(key);
                }
            });
            return keys;
        });
    }

    private boolean isSeldom(PeriodValue.ByPeriod periods, int until) {
        int from = Math.max(0, until - SELDOM_WITHIN_DAYS * timeline.periodsPerDay());
        int most = SELDOM_DAYS * timeline.periodsPerDay();
        return IntStream.range(from, until)
                        .filter(period -> periods.at(period) != null)
                        .limit(most + 1L)
                        .count()
                <= most;
    }

    /** Whether the key's first row came after the period. */
    synchronized boolean beginsAfter(Key key, int period) {
        PeriodValue.ByPeriod periods = readings.get(key);
        return periods != null && !isOlder(key) && isEmptyThrough(periods, period);
    }

    private Judge judge(Key key, Monitor monitor) {
        return judges.computeIfAbsent(key, unused -> {
            Periodic criterion = (Periodic) monitor.what();
            PeriodValue.ByPeriod periods = readings.get(key);
            Series series = new Series(
                    timeline,
                    periods == null ? period -> null : periods,
                    periods != null && isOlder(key),
                    unknown,
                    additive);
            return Judge.of(new JudgedKey(monitor, criterion.measure(), key, series), criterion);
        });
    }
}
