package dev.belfry.engine.querying.report;

import dev.belfry.engine.querying.cost.CostQuestion;
import dev.belfry.engine.querying.cost.CostReport;
import dev.belfry.engine.querying.cost.CostTables;
import dev.belfry.engine.querying.cost.Costs;
import dev.belfry.engine.querying.criteria.Inquiry;
import dev.belfry.engine.querying.criteria.slo.SloReport;
import dev.belfry.engine.querying.evaluate.Evaluator;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Fact;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Report;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Reads what a report shows. It stores and sends nothing. Safe to call from many threads. */
public final class Reports {
    /**
     * @param notification holds no error text of a database, only that a source could not be read
     * @param costs for a cost report, one for each source that answered
     * @param failures the causes, for the log
     */
    public record Made(Notification notification, List<CostReport> costs, List<String> failures) {}

    private final Sources sources;
    private final Evaluator evaluator;
    private final Review.Maker reviews;

    public Reports(Sources sources, JavaPredicates java, Review.Maker reviews) {
        this.reviews = reviews;
        this.sources = sources;
        this.evaluator = new Evaluator(
                new Readings(sources, Readers.of(java).add(Listing.class, Listing::read), Statement.Runner.REAL));
    }

    /**
     * A source that fails costs the report only its own rows.
     *
     * @param named the monitors of a name, with every {@code for_each} expanded
     */
    public Made make(Report report, Function<String, List<Monitor>> named, Instant at) {
        ReportDraft draft = new ReportDraft();
        Period period = Period.of(report, at);
        List<CostReport> costs = new ArrayList<>();
        String finding;
        if (report.content() instanceof Report.RowList rows) {
            finding = rows(report, rows, period, at, draft);
        } else if (report.content() instanceof Report.SloOf slo) {
            finding = slo(named.apply(slo.monitor()), period, at, draft);
        } else if (report.content() instanceof Report.Review) {
            Review review = reviews.make(report.origin().team(), period.start(), period.end(), period.zone());
            review.tables().forEach(table -> draft.add("belfry", table));
            finding = review.finding();
        } else {
            Report.Cost cost = (Report.Cost) report.content();
            for (String source : cost.sources()) {
                draft.attempt(source, () -> costs.add(Costs.of(sources.get(source), costQuestion(report, cost, at))));
            }
            finding = costs(costs, draft);
        }
        return new Made(notification(report, finding, period, at, draft), costs, draft.failures());
    }

    private String rows(Report report, Report.RowList rows, Period period, Instant at, ReportDraft draft) {
        for (String source : rows.sources()) {
            draft.attempt(
                    source,
                    () -> draft.add(
                            source, evaluator.answer(Inquiry.ask(Listing.of(report, rows, source, period)), at)));
        }
        return draft.isEmpty() ? "no rows" : (draft.isCut() ? "more than " : "") + Words.count(draft.rows(), "row");
    }

    private String slo(List<Monitor> monitors, Period days, Instant at, ReportDraft draft) {
        List<SloReport> kept = new ArrayList<>();
        for (Monitor monitor : monitors) {

            draft.attempt(
                    monitor.source(),
                    () -> kept.add(
                            evaluator.answer(SloReport.inquire(monitor, days.firstDay(), days.lastDay(), at), at)));
        }
        kept.forEach(slo -> draft.add(slo.monitor().source(), SloTables.totals(slo)));
        kept.forEach(slo -> draft.add(slo.monitor().source(), SloTables.days(slo)));
        List<SloReport.Total> totals =
                kept.stream().flatMap(slo -> slo.totals().stream()).toList();
        long missed = totals.stream().filter(total -> total.daysMissed() > 0).count();
        return totals.isEmpty()
                ? "no minute was sampled"
                : missed + " of " + Words.count(totals.size(), "pipeline") + " missed the objective";
    }

    /** What a cost report asks each of its sources when it runs at this instant. */
    public static CostQuestion costQuestion(Report report, Report.Cost cost, Instant at) {
        Period period = Period.of(report, at);
        return new CostQuestion(
                cost.table(),
                cost.by(),
                period.start(),
                period.end(),
                period.zone(),
                CostQuestion.USUAL_AUTO_SUSPEND,
                at);
    }

    private static String costs(List<CostReport> costs, ReportDraft draft) {
        costs.forEach(cost -> draft.add(cost.source(), CostTables.groups(cost)));
        costs.stream()
                .filter(cost -> !cost.billsBytes())
                .forEach(cost -> draft.add(cost.source(), CostTables.warehouses(cost)));
        List<CostReport.Group> groups =
                costs.stream().flatMap(cost -> cost.groups().stream()).toList();
        long high = groups.stream().filter(CostReport.Group::deservesAttention).count();
        return groups.isEmpty()
                ? "no query used a warehouse"
                : high + " of " + Words.count(groups.size(), "group") + " above a relative cost of " + CostReport.HIGH;
    }

    private static Notification notification(
            Report report, String finding, Period period, Instant at, ReportDraft draft) {
        String id = UUID.nameUUIDFromBytes((report.name() + " " + at).getBytes(StandardCharsets.UTF_8))
                .toString();
        List<Fact> facts = new ArrayList<>();
        if (period.applies()) {
            facts.add(new Fact(
                    "Period",
                    Words.time(period.start(), period.zone()) + " to " + Words.time(period.end(), period.zone())));
        }
        facts.addAll(draft.caveats());
        return new Notification(
                Notification.Event.REPORT,
                id,
                "belfry-" + id,
                draft.failures().isEmpty() ? Notification.Level.INFO : Notification.Level.WARNING,
                report.name(),
                draft.sources().isEmpty() ? "belfry" : String.join(", ", draft.sources()),
                report.name() + ": " + draft.qualified(finding),
                report.description(),
                period.start(),
                at,
                facts,
                Map.of(),
                List.of(),
                0,
                draft.tables(),
                List.of());
    }
}
