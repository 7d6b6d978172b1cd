package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Durations;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Key;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code sql} and {@code java}: rows that must not exist. */
public final class PredicateCheck {
    private static final Duration SHORTEST_SLICE = Duration.ofHours(1);
    private static final int MAX_SLICES = 100;

    private final EvaluationContext context;
    private final String code;
    private final @Nullable Duration window;
    private final boolean latest;

    private PredicateCheck(EvaluationContext context, String code, @Nullable Duration window, boolean latest) {
        this.context = context;
        this.code = code;
        this.window = window;
        this.latest = latest;
    }

    public static Inquiry<List<Evaluation>> sql(Criterion.SqlPredicate sql, EvaluationContext context) {
        return new PredicateCheck(context, sql.condition(), sql.window(), sql.latest()).inquire();
    }

    public static Inquiry<List<Evaluation>> java(Criterion.JavaPredicate java, EvaluationContext context) {
        String code = java.code() instanceof JavaCode.Expression expression
                ? expression.source()
                : ((JavaCode.PluginClass) java.code()).name();
        return new PredicateCheck(context, code, java.window(), java.latest()).inquire();
    }

    private Inquiry<List<Evaluation>> inquire() {
        if (window == null) {
            // A row from the future is not yet the newest.
            Span all = latest ? new Span(null, context.at()) : Span.ALL;
            return read(all).then(matches -> judge(all, matches));
        }
        Instant at = context.at();
        Instant succeeded = context.memory().succeededAt();
        Instant usual = at.minus(window);
        Instant start = (succeeded != null && succeeded.isBefore(usual) ? succeeded : usual)
                .minus(context.which().lag());
        if (latest) {
            return newestRows(start);
        }
        Duration slice = Collections.max(List.of(
                window.plus(context.which().lag()),
                SHORTEST_SLICE,
                Duration.between(start, at).dividedBy(MAX_SLICES)));
        return slices(start, at, slice, Map.of()).then(matches -> judge(new Span(start, at), matches));
    }

    /** Newest first, so that the slice which every monitor needs is read together with theirs. */
    private Inquiry<Map<Key, Need.Match>> slices(
            Instant start, Instant end, Duration slice, Map<Key, Need.Match> later) {
        Instant cut = Collections.max(List.of(start, end.minus(slice)));
        return read(new Span(cut, end)).then(matches -> {
            Map<Key, Need.Match> all = new LinkedHashMap<>(later);
            matches.forEach((key, match) -> all.merge(key, match, Need.Match::plus));
            WatchedKeys.requireFewEnough(all.size());
            return cut.equals(start) ? Inquiry.done(all) : slices(start, cut, slice, all);
        });
    }

    /** A key whose newest row matched stays under watch when that row leaves the window, until a newer one comes. */
    private Inquiry<List<Evaluation>> newestRows(Instant start) {
        Instant horizon = start.minus(context.which().forgetAfter());
        Map<Key, Instant> open = new HashMap<>(context.memory().keys());
        open.entrySet()
                .removeIf(entry -> entry.getValue().isBefore(horizon)
                        && !context.memory().held().contains(entry.getKey()));
        Span recent = new Span(start, context.at());
        Span span =
                open.values().stream().map(time -> new Span(time, context.at())).reduce(recent, Span::hull);
        return read(span).then(all -> {
            Map<Key, Need.Match> matches = new LinkedHashMap<>(all);
            matches.entrySet()
                    .removeIf(entry -> !open.containsKey(entry.getKey())
                            && !recent.contains(
                                    Objects.requireNonNullElse(entry.getValue().newest(), start)));
            return judge(span, matches);
        });
    }

    private Inquiry<Map<Key, Need.Match>> read(Span span) {
        return Inquiry.ask(new Need.Matches(context.monitor(), span));
    }

    private Inquiry<List<Evaluation>> judge(Span span, Map<Key, Need.Match> matches) {
        Inquiry<Set<Key>> watched = context.which().expect() == null || matches.isEmpty()
                ? Inquiry.done(matches.keySet())
                : Inquiry.ask(new Need.Expected(context.monitor()));
        return watched.then(keys -> SampleRows.attach(context.monitor(), span, verdicts(span, keys, matches)))
                .map(verdicts -> context.judged(verdicts, unlisted(), remembered(matches)));
    }

    private List<Verdict> verdicts(Span span, Set<Key> watched, Map<Key, Need.Match> matches) {
        List<Verdict> verdicts = new ArrayList<>();
        matches.forEach((key, match) -> {
            if (watched.contains(key)) {
                verdicts.add(new Verdict(
                        key,
                        Verdict.Status.BREACH,
                        context.monitor().severity(),
                        BigDecimal.valueOf(match.count()),
                        () -> evidence(span, match)));
            }
        });
        if (verdicts.isEmpty()) {
            verdicts.add(new Verdict(
                    Key.EMPTY,
                    Verdict.Status.OK,
                    null,
                    BigDecimal.ZERO,
                    () -> evidence(span, new Need.Match(0, null))));
        }
        return verdicts;
    }

    private Map<Key, Instant> remembered(Map<Key, Need.Match> matches) {
        Map<Key, Instant> open = new HashMap<>();
        matches.forEach((key, match) -> {
            if (latest && match.newest() != null) {
                open.put(key, match.newest());
            }
        });
        return open.equals(context.memory().keys()) ? context.memory().keys() : open;
    }

    private Evidence evidence(Span span, Need.Match match) {
        String count = Numbers.format(BigDecimal.valueOf(match.count()));
        Duration length = span.length();
        String within = length == null ? "" : " in the last " + Durations.format(length);
        String subject;
        if (match.count() == 0) {
            subject = latest ? "no newest row matches " : "no row" + within + " matches ";
        } else if (latest) {
            subject = "the newest row matches ";
        } else {
            subject = match.count() == 1 ? "1 row" + within + " matches " : count + " rows" + within + " match ";
        }
        String when = match.newest() == null
                ? ""
                : " (last at " + Words.time(match.newest(), context.monitor().timezone()) + ")";
        return new Evidence(
                subject + Words.brief(code) + when,
                count,
                "0",
                new Evidence.Band(null, 0.0),
                null,
                match.newest(),
                List.of());
    }

    private String unlisted() {
        if (latest) {
            return "the newest row no longer matches";
        }
        return window == null
                ? "no row matches any more"
                : "the matching rows have left the " + Durations.format(window) + " window";
    }
}
