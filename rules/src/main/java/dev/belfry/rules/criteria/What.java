package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.BOOLEAN;
import static dev.belfry.rules.yaml.Types.RAW;
import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.SPAN_OR_MONTHS;
import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.read.which.WhichReader;
import dev.belfry.rules.time.Calendar;
import dev.belfry.rules.time.Durations;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.PerSeverity;
import dev.belfry.rules.yaml.Place;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One monitor's {@code what} as it was typed, with the keys and the checks that several kinds share.
 *
 * @param source the monitor's own
 * @param severity of a limit that names none
 * @param alsoReads is told of any other source that the criterion reads
 */
public record What(
        Fields keys,
        WhichReader which,
        SourceConfig source,
        Config config,
        Severity severity,
        @Nullable Calendar calendar,
        Consumer<SourceConfig> alsoReads,
        Consumer<Located<JavaCode>> javaToCheck) {
    public static final Field<Node.Scalar> MEASURE =
            Field.optional("measure", RAW, "a numeric SQL aggregate, such as count(*)");
    public static final Field<Optional<Duration>> WINDOW =
            Field.optional("window", SPAN.orWord("all"), "how far back to read, such as 1h, or all");
    public static final Field<Duration> PER =
            Field.optional("per", SPAN_OR_MONTHS, "the length of a period, such as 1h, 1d or 1mo");
    public static final Field<List<WhichReader.Column>> EXPLAIN = Field.optional(
            "explain",
            WhichReader.COLUMNS.atMost(20),
            "the columns whose values may account for a breach of a measure, baseline or anomaly");
    public static final Field<String> CALENDAR =
            Field.optional("calendar", TEXT, "the operator's calendar of the days that count");
    static final Field<Boolean> LATEST = Field.optional("latest", BOOLEAN, "true judges only each key's newest row");
    static final Field<Sensitivity> SENSITIVITY =
            Field.optional("sensitivity", keyword(Sensitivity.class), "how readily an anomaly alerts; default medium");

    private static final long MAX_PERIODS = 100_000;

    /** Null if it has a mistake, which is then reported. */
    @Nullable
    String measure() {
        return keys.attempt(MEASURE, which.rowSql()::expression);
    }

    /** As {@link #measure}, for the kind with this key, which reads it period by period. */
    @Nullable
    String periodicMeasure(Field<?> kind) {
        if (which.takesWindow()) {
            requireTime(kind);
        }
        return measure();
    }

    @Nullable
    Duration window() {
        if (which.takesWindow()) {
            return keys.need(WINDOW).orElse(null);
        }
        if (keys.or(WINDOW, Optional.empty()).isPresent()) {
            requireTime(WINDOW);
        }
        return null;
    }

    boolean latest() {
        if (keys.validOr(LATEST, false)) {
            requireTime(LATEST);
        }
        return keys.or(LATEST, false);
    }

    Sensitivity sensitivity() {
        return keys.or(SENSITIVITY, Sensitivity.MEDIUM);
    }

    Duration per() {
        Duration per = keys.need(PER);
        long millis = per.toMillis();
        long day = Duration.ofDays(1).toMillis();
        if (Durations.months(per) == 0 && (millis % 1000 != 0 || (day % millis != 0 && millis % day != 0))) {
            throw keys.fail(
                    PER,
                    "periods follow the clock, so \"per\" must divide a day evenly or be whole days; try 15m, 1h or 1d");
        }
        return per;
    }

    /** A span that holds a number of periods. */
    Duration span(Fields fields, Field<Duration> field, long leastPeriods) {
        Duration span = fields.need(field);
        if (Durations.months(per()) > 0) {
            // So that 365d holds twelve months, in a leap year too.
            span = Durations.MONTH.multipliedBy(
                    span.plus(Durations.MONTH.dividedBy(2)).dividedBy(Durations.MONTH));
        }
        long periods = span.dividedBy(per());
        if (periods < leastPeriods || periods > MAX_PERIODS) {
            fields.error(
                    field,
                    field + " must span from " + leastPeriods + " to 100,000 periods of " + Durations.format(per())
                            + ", and spans " + periods);
        }
        return span;
    }

    /** @param passed orders limits as a worsening value passes them */
    <T> Limits<T> limits(Fields fields, Field<PerSeverity<T>> field, Comparator<T> passed) {
        PerSeverity<T> typed = fields.get(field);
        return typed == null ? Limits.none() : limits(typed, fields.at(field), passed);
    }

    <T> Limits<T> limits(PerSeverity<T> typed, Place at, Comparator<T> passed) {
        List<T> mildestFirst = List.copyOf(typed.named().values());
        if (IntStream.range(1, mildestFirst.size())
                .anyMatch(i -> passed.compare(mildestFirst.get(i - 1), mildestFirst.get(i)) >= 0)) {
            keys.context()
                    .warn(
                            at,
                            "the limit of the higher severity is reached first, so the other one never alerts; swap them");
        }
        return typed.limits(severity);
    }

    void requireTime(Field<?> field) {
        if (!which.hasTime()) {
            keys.error(field, field + " needs to know when each row happened; add \"time\" under \"which\"");
        }
    }
}
