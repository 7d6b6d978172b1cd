package dev.belfry.rules.read.rule;

import static dev.belfry.rules.yaml.Types.BOOLEAN;
import static dev.belfry.rules.yaml.Types.NUMBER;
import static dev.belfry.rules.yaml.Types.PERCENT;
import static dev.belfry.rules.yaml.Types.RAW;
import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.SPAN_OR_MONTHS;
import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.TIME_OF_DAY;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.criteria.Anomaly;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.criteria.Equals;
import dev.belfry.rules.criteria.Schema;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.model.WatchCheck;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.PerSeverity;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys of {@code what}. */
public final class CriterionKeys {
    private static final Shape PLUGIN = new Shape();
    private static final Field<Node.Scalar> CLASS =
            PLUGIN.required("class", RAW, "a predicate in a jar of the plugins folder");
    private static final Type<JavaCode> CODE = RAW.<JavaCode>map(
                    code -> new JavaCode.Expression(code.text().strip()))
            .orMap(PLUGIN.type()
                    .map(plugin ->
                            new JavaCode.PluginClass(plugin.need(CLASS).text().strip())));

    private static final Shape BAND = new Shape();
    private static final Field<BigDecimal> FLAG =
            BAND.optional("flag", PERCENT, "under this share of the mean is FLAG; default 10%");
    private static final Field<BigDecimal> LOW = BAND.optional("low", PERCENT, "under this share is LOW; default 80%");
    private static final Field<BigDecimal> HIGH =
            BAND.optional("high", PERCENT, "over this share is HIGH; default 120%");
    static final Baseline.Bands USUAL_BANDS =
            new Baseline.Bands(new BigDecimal("0.10"), new BigDecimal("0.80"), new BigDecimal("1.20"));
    private static final Type<Baseline.Bands> BANDS_TYPE = BAND.type()
            .map(bands -> new Baseline.Bands(
                    bands.or(FLAG, USUAL_BANDS.flag()),
                    bands.or(LOW, USUAL_BANDS.low()),
                    bands.or(HIGH, USUAL_BANDS.high())))
            .where(
                    bands -> bands.flag().compareTo(bands.low()) <= 0
                            && bands.low().compareTo(bands.high()) <= 0,
                    "the bands must rise from flag to low to high (by default 10%, 80% and 120%)");

    private static final Shape CHANGE = new Shape();
    static final Field<PerSeverity<BigDecimal>> RISES =
            CHANGE.optional("rises", PerSeverity.of(PERCENT), "the fitted rise that is too much");
    static final Field<PerSeverity<BigDecimal>> FALLS =
            CHANGE.optional("falls", PerSeverity.of(PERCENT), "the fitted fall that is too much");
    static final Field<Duration> OVER = CHANGE.required("over", SPAN_OR_MONTHS, "the span that is fitted, such as 28d");

    private static final Shape PROMISE = new Shape();
    private static final Field<Duration> FRESH =
            PROMISE.required("freshness", SPAN, "a minute is good if the newest row is younger than this");
    private static final Field<BigDecimal> OBJECTIVE = PROMISE.required(
            "objective",
            PERCENT.where(
                    share -> share.signum() > 0 && share.compareTo(BigDecimal.ONE) <= 0,
                    "an objective is above 0% and at most 100%"),
            "the share of a day's minutes that must be good");

    static final Shape SHAPE = new Shape();
    static final Field<Optional<PerSeverity<Duration>>> FRESHNESS = SHAPE.optional(
            "freshness", PerSeverity.of(SPAN).orWord("learned"), "how old the newest row may be, or learned");
    public static final Field<Node.Scalar> MEASURE =
            SHAPE.optional("measure", RAW, "a numeric SQL aggregate, such as count(*)");
    public static final Field<Node.Scalar> SQL = SHAPE.optional("sql", RAW, "an SQL condition that no row should meet");
    public static final Field<JavaCode> JAVA = SHAPE.optional("java", CODE, "a Java condition that no row should meet");
    static final Field<Optional<Duration>> WINDOW =
            SHAPE.optional("window", SPAN.orWord("all"), "how far back to read, such as 1h, or all");
    static final Field<PerSeverity<BigDecimal>> ABOVE =
            SHAPE.optional("above", PerSeverity.of(NUMBER), "a measure over this is a breach");
    static final Field<PerSeverity<BigDecimal>> BELOW =
            SHAPE.optional("below", PerSeverity.of(NUMBER), "a measure under this is a breach");
    public static final Field<Fields> EQUALS = SHAPE.optional(
            "equals", OtherSide.SHAPE.type(), "the other side: the keys of which, and the measure, that differ there");
    static final Field<Equals.Tolerance> TOLERANCE = SHAPE.optional(
            "tolerance",
            OtherSide.TOLERANCE,
            "the difference that is allowed: a number, or a share of the other side such as 2%; default 0");
    static final Field<Boolean> LATEST = SHAPE.optional("latest", BOOLEAN, "true judges only each key's newest row");
    static final Field<Duration> PER =
            SHAPE.optional("per", SPAN_OR_MONTHS, "the length of a period, such as 1h, 1d or 1mo");
    static final Field<Duration> BASELINE =
            SHAPE.optional("baseline", SPAN_OR_MONTHS, "the span whose mean a period is compared with");
    static final Field<Baseline.Bands> BANDS = SHAPE.optional("bands", BANDS_TYPE, "where a baseline's grades begin");
    static final Field<List<Baseline.Grade>> ALERT_ON = SHAPE.optional(
            "alert_on",
            keyword(Baseline.Grade.class).list().where(grades -> !grades.isEmpty(), "name at least one grade"),
            "the grades that alert; default missing and flag");
    static final Field<Duration> REVIEW = SHAPE.optional(
            "review", SPAN_OR_MONTHS, "keeps the alert open while any period of this span has an alerting grade");
    static final Field<Anomaly.Direction> ANOMALY =
            SHAPE.optional("anomaly", keyword(Anomaly.Direction.class), "which departures from the learned band alert");
    static final Field<Sensitivity> SENSITIVITY =
            SHAPE.optional("sensitivity", keyword(Sensitivity.class), "how readily an anomaly alerts; default medium");
    static final Field<BigDecimal> FLOOR = SHAPE.optional(
            "floor",
            NUMBER.where(floor -> floor.signum() >= 0, "a floor cannot be negative"),
            "a difference of this much or less is never an anomaly");
    static final Field<Fields> TREND = SHAPE.optional("trend", CHANGE.type(), "a lasting change of the measure");
    public static final Field<Criterion> SLO = SHAPE.optional(
            "slo",
            PROMISE.type().map(slo -> new Slo(slo.need(FRESH), slo.need(OBJECTIVE))),
            "a daily objective for freshness");
    static final Field<LocalTime> DEADLINE =
            SHAPE.optional("deadline", TIME_OF_DAY, "the time of day by which a row must have come");
    static final Field<Schema> SCHEMA = SHAPE.optional(
            "schema",
            keyword(List.of("unchanged", "compatible"))
                    .map(word -> new Schema(Map.of(), word.equals("compatible")))
                    .orMap(TEXT.byName()
                            .where(columns -> !columns.isEmpty(), "name at least one column")
                            .map(columns -> new Schema(columns, true))),
            "unchanged, compatible (which allows added columns), or the required columns and their types");
    public static final Field<List<WatchCheck>> WATCH = SHAPE.optional(
            "watch",
            keyword(WatchCheck.class).list().where(checks -> !checks.isEmpty(), "name at least one check"),
            "what to watch from the catalog, on every table of tables");
    static final Field<List<WhichReader.Column>> EXPLAIN = SHAPE.optional(
            "explain",
            WhichReader.COLUMNS,
            "the columns whose values may account for a breach of a measure, baseline or anomaly");
    static final Field<String> CALENDAR =
            SHAPE.optional("calendar", TEXT, "the operator's calendar of the days that count");

    /** A {@code what} has exactly one of these. */
    public static final List<Field<?>> KINDS = List.of(FRESHNESS, MEASURE, SQL, JAVA, SLO, DEADLINE, SCHEMA, WATCH);

    /** Each of these goes with some kinds only. */
    static final List<Field<?>> DETAILS = List.of(
            WINDOW,
            ABOVE,
            BELOW,
            LATEST,
            PER,
            BASELINE,
            BANDS,
            ALERT_ON,
            REVIEW,
            ANOMALY,
            SENSITIVITY,
            FLOOR,
            TREND,
            EQUALS,
            TOLERANCE);

    /** Each of these makes a measure periodic, in place of a window and limits. */
    public static final List<Field<?>> PERIODIC = List.of(BASELINE, ANOMALY, TREND);

    private CriterionKeys() {}

    /** The keys that go with one of {@link #KINDS} or {@link #PERIODIC}, itself included. */
    public static List<Field<?>> keysOf(Field<?> kind) {
        return switch (kind.name()) {
            case "freshness" -> List.of(kind, SENSITIVITY, CALENDAR);
            case "measure" -> List.of(kind, WINDOW, ABOVE, BELOW, EXPLAIN, CALENDAR);
            case "equals" -> List.of(kind, MEASURE, WINDOW, TOLERANCE, CALENDAR);
            case "sql", "java" -> List.of(kind, WINDOW, LATEST, CALENDAR);
            case "baseline" -> List.of(kind, MEASURE, PER, BANDS, ALERT_ON, REVIEW, EXPLAIN, CALENDAR);
            case "anomaly" -> List.of(kind, MEASURE, PER, SENSITIVITY, FLOOR, EXPLAIN, CALENDAR);
            case "trend" -> List.of(kind, MEASURE, PER, CALENDAR);
            case "watch" -> List.of(kind, SENSITIVITY, CALENDAR);
            default -> List.of(kind, CALENDAR);
        };
    }
}
