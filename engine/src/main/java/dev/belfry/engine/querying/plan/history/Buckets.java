package dev.belfry.engine.querying.plan.history;

import dev.belfry.engine.querying.criteria.series.NumberedPeriods;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Dialect;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.BitSet;

/** Maps a time column to the periods of a timeline, by arithmetic that needs no database to know a time zone. */
final class Buckets {
    private static final long MICROS = 1_000_000;

    private final NumberedPeriods timeline;
    private final TimeColumn time;

    Buckets(NumberedPeriods timeline, TimeColumn time) {
        if (time.kind() == Column.Kind.DATE && !timeline.periods().areWholeDays()) {
            throw new IllegalArgumentException("`time` is a date, so `per` must be whole days, such as 1d");
        }
        this.timeline = timeline;
        this.time = time;
    }

    /** The number of a row's period, from {@code first} on. Each run of equally long periods is one division. */
    String sql(Dialect dialect, int first) {
        String micros = dialect.epochMicros(time.sql(), time.kind());
        StringBuilder cases = new StringBuilder();
        String last = "";
        long start = edge(first);
        for (int period = first; period < timeline.size(); ) {
            long length = edge(period + 1) - start;
            int end = period + 1;
            while (length > 0 && end < timeline.size() && edge(end + 1) - edge(end) == length) {
                end++;
            }
            if (length > 0) {
                if (!last.isEmpty()) {
                    cases.append(" WHEN %s < %s THEN %s".formatted(micros, dialect.literal(start), last));
                }
                last = period + " + " + dialect.floorDiv("(" + micros + " - " + dialect.literal(start) + ")", length);
                start = edge(end);
            }
            period = end;
        }
        // With no period of any length, every row is in a repeated hour, and belongs to none.
        String only = last.isEmpty() ? dialect.floorDiv(micros, 1) : last;
        return cases.isEmpty() ? only : "CASE" + cases + " ELSE " + last + " END";
    }

    /** The periods within an hour that the column's zone repeats, whose rows cannot be told apart. */
    BitSet ambiguousHour() {
        BitSet ambiguousHour = new BitSet();
        for (int period = 0; time.kind() == Column.Kind.WALL_CLOCK && period < timeline.size(); period++) {
            ZoneOffsetTransition change = time.zone().getRules().getTransition(clock(period));
            ambiguousHour.set(
                    period,
                    change != null
                            && timeline.periods()
                                            .length()
                                            .compareTo(change.getDuration().abs())
                                    <= 0);
        }
        return ambiguousHour;
    }

    /** Where a period starts, in the microseconds of {@link Dialect#epochMicros}. */
    private long edge(int period) {
        LocalDateTime clock = clock(period);
        return MICROS
                * switch (time.kind()) {
                    case DATE -> clock.toLocalDate().atStartOfDay().toEpochSecond(ZoneOffset.UTC);
                    case WALL_CLOCK -> clock.toEpochSecond(ZoneOffset.UTC);
                    default -> timeline.start(period).getEpochSecond();
                };
    }

    private LocalDateTime clock(int period) {
        return LocalDateTime.ofInstant(timeline.start(period), time.zone());
    }
}
