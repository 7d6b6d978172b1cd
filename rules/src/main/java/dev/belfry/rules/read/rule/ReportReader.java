package dev.belfry.rules.read.rule;

import static dev.belfry.rules.yaml.Types.BOOLEAN;
import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.read.config.Audience;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.read.which.SourceChoice;
import dev.belfry.rules.read.which.WhichReader;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.time.Schedule;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Reads one of {@code reports}. */
public record ReportReader(Config config, Timing timing) {
    private static final Shape COST_OPTIONS = new Shape();
    private static final Field<String> TABLE =
            COST_OPTIONS.optional("table", TEXT, "the query history; default Snowflake's own");
    private static final Field<List<String>> BY = COST_OPTIONS.optional(
            "by", TEXT.list(), "the columns to group by; default warehouse_name, role_name and user_name");

    public static final Shape SHAPE = new Shape(Timing.SHAPE);
    private static final Field<Duration> WINDOW = SHAPE.required("window", SPAN, "how far back it looks, such as 1d");
    static final Field<List<Located<Recipient>>> WHO = SHAPE.required(
            "who",
            Audience.RECIPIENTS.where(who -> !who.isEmpty(), "name at least one destination"),
            "the destinations that get it");
    private static final Field<Fields> WHICH = SHAPE.add(MonitorKeys.WHICH);
    public static final Field<String> SLO = SHAPE.optional("slo", TEXT, "the monitor whose SLO is reported");
    private static final Field<Fields> COST = SHAPE.optional("cost", COST_OPTIONS.type(), "the options of belfry cost");
    private static final Field<Boolean> REVIEW = SHAPE.optional(
            "review",
            BOOLEAN.where(wanted -> wanted, "to switch a report off, set enabled: false"),
            "true for what belfry review shows");

    static {
        COST_OPTIONS.add(SourceChoice.SOURCE);
        Stream.of(MonitorKeys.NAME, MonitorKeys.ENABLED, WordingReader.DESCRIPTION, WordingReader.SHOW)
                .forEach(SHAPE::add);
    }

    public Report read(Fields report, Origin origin) {
        ReadContext context = report.context();
        Schedule schedule = context.attempt(report.at(), () -> timing.written(report));
        Field<?> kind = report.oneOf(WHICH, SLO, COST, REVIEW);
        List<SourceConfig> sources = kind.equals(SLO) || kind.equals(REVIEW)
                ? List.of()
                : SourceChoice.sources(report.need(kind.equals(COST) ? COST : WHICH), config);
        List<Recipient> who =
                report.attempt(WHO, typed -> new Audience(config.destinations(), sources).check(typed, context));
        if (!kind.equals(WHICH)) {
            report.oneOf(kind, WordingReader.SHOW);
        }
        Report.Content content = kind.equals(REVIEW) && report.need(REVIEW)
                ? new Report.Review()
                : kind.equals(SLO)
                        ? new Report.SloOf(report.need(SLO))
                        : kind.equals(COST) ? cost(report.need(COST), sources) : rows(report, sources);
        return new Report(
                report.need(MonitorKeys.NAME),
                origin,
                ReadContext.need(schedule),
                timing.zone(report),
                report.need(WINDOW),
                ReadContext.need(who),
                report.attempt(WordingReader.DESCRIPTION, text -> text.text().strip()),
                content);
    }

    private static Report.Content cost(Fields cost, List<SourceConfig> sources) {
        cost.attempt(TABLE, table -> Names.table(sources.get(0).syntax(), table));
        List<String> by = cost.or(BY, List.of()).stream()
                .flatMap(columns -> Arrays.stream(columns.split(",", -1)))
                .map(String::strip)
                .toList();
        if (!by.stream().allMatch(column -> Names.label(column).isPresent())) {
            cost.error(BY, "\"by\" takes the names of columns");
        }
        return new Report.Cost(names(sources), cost.get(TABLE), by);
    }

    private static Report.Content rows(Fields report, List<SourceConfig> sources) {
        if (sources.stream().map(SourceConfig::syntax).distinct().count() > 1) {
            throw report.fail(WHICH, "the sources of one report must be of one type; write a report for each");
        }
        WhichReader which = new WhichReader(report.need(WHICH), sources.get(0).syntax(), Scope.NONE, false);
        return new Report.RowList(
                names(sources), which.read(), which.columns(report.or(WordingReader.SHOW, List.of())));
    }

    private static List<String> names(List<SourceConfig> sources) {
        return sources.stream().map(SourceConfig::name).toList();
    }
}
