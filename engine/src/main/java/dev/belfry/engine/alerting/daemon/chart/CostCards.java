package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.daemon.control.Visibility;
import dev.belfry.engine.alerting.store.Results;
import dev.belfry.engine.querying.cost.CostQuestion;
import dev.belfry.engine.querying.cost.CostReport;
import dev.belfry.engine.querying.cost.Costs;
import dev.belfry.engine.querying.report.Reports;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Report;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest cost report of each source and grouping. Reports store them as they run, and a person can ask for one. */
public final class CostCards {
    /** What they are listed under. No monitor has this name. */
    private static final String OWNER = ":costs";

    private static final int MOST_CARDS = 100;
    private static final int MOST_GROUPS = 200;
    private static final int USUAL_DAYS = 7;

    /**
     * @param at when it was read
     * @param asked the table and columns as they were typed; null in a card of version 0.1.0
     */
    public record Card(
            CostReport report, Instant at, @Nullable String asked) {}

    private final Engine engine;
    private final Results results;

    CostCards(Engine engine, Results results) {
        this.engine = engine;
        this.results = results;
        engine.listenToReports((report, made) -> {
            if (report.content() instanceof Report.Cost cost) {
                made.costs().forEach(each -> add(each, asked(cost.table(), cost.by())));
            }
        });
    }

    /** The sources that the caller can ask about. */
    public Set<String> sources(Visibility visibility) {
        return questions(visibility).keySet();
    }

    /** Only those that the rules in force ask for, so that reading a source again renews every card of it. */
    public List<Card> seenBy(Visibility visibility) {
        Map<String, List<CostQuestion>> questions = questions(visibility);
        List<String> ids = results.list(OWNER).stream()
                .map(Results.Listed::id)
                .limit(MOST_CARDS)
                .toList();
        List<Card> stored = Lists.mapped(ids, results.get(ids, Card.class)::get).stream()
                .filter(card ->
                        card != null && visibility.seesSource(card.report().source()))
                .toList();
        return Lists.grouped(stored, card -> card.report().source()).entrySet().stream()
                .flatMap(source -> current(source.getValue(), questions.getOrDefault(source.getKey(), List.of())))
                .toList();
    }

    /** A card that does not say what was asked is shown until the source has one that does. */
    private static Stream<Card> current(List<Card> cards, List<CostQuestion> questions) {
        List<String> asked = Lists.mapped(questions, question -> asked(question.table(), question.by()));
        boolean allOld = cards.stream().allMatch(card -> card.asked() == null);
        return cards.stream()
                .filter(card -> card.asked() == null ? allOld && !asked.isEmpty() : asked.contains(card.asked()));
    }

    /** Renews the source's cards from its query history. */
    public void read(Visibility visibility, String source) {
        List<CostQuestion> questions = questions(visibility).get(source);
        if (questions == null) {
            throw Refusal.notFound(source + " is neither Snowflake nor BigQuery, and no cost report names it");
        }
        for (CostQuestion question : questions) {
            add(Costs.of(engine.sources().get(source), question), asked(question.table(), question.by()));
        }
    }

    /** What the cost reports ask for, or without any, the last week of each source that has a history of its own. */
    private Map<String, List<CostQuestion>> questions(Visibility visibility) {
        Map<String, List<CostQuestion>> questions = new TreeMap<>();
        for (Report report : visibility.reports()) {
            if (report.content() instanceof Report.Cost cost) {
                for (String source : cost.sources()) {
                    questions
                            .computeIfAbsent(source, unused -> new ArrayList<>())
                            .add(Reports.costQuestion(report, cost, engine.now()));
                }
            }
        }
        for (SourceConfig source : engine.config().readableSources()) {
            if (Costs.hasOwnHistory(source.syntax()) && visibility.seesSource(source.name())) {
                questions.putIfAbsent(source.name(), List.of(lastWeek()));
            }
        }
        return questions;
    }

    private CostQuestion lastWeek() {
        ZonedDateTime midnight = engine.now().atZone(engine.config().timezone()).truncatedTo(ChronoUnit.DAYS);
        return new CostQuestion(
                null,
                List.of(),
                midnight.minusDays(USUAL_DAYS).toInstant(),
                midnight.toInstant(),
                midnight.getZone(),
                CostQuestion.USUAL_AUTO_SUSPEND,
                engine.now());
    }

    private void add(CostReport whole, String asked) {
        var report = new CostReport(
                whole.source(),
                whole.from(),
                whole.to(),
                whole.autoSuspendSeconds(),
                whole.by(),
                whole.groups().stream().limit(MOST_GROUPS).toList(),
                whole.warehouses());
        String label = report.source() + " " + asked;
        var card = new Card(report, engine.now(), asked);
        results.put(List.of(new Results.Row(OWNER + label, OWNER, label, null, 0, card)), engine.now());
    }

    private static String asked(@Nullable String table, List<String> by) {
        return table + " " + by;
    }
}
