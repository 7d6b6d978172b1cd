package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.LateRows;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.JavaPredicate;
import dev.belfry.rules.criteria.SqlPredicate;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code sql} and {@code java}: rows that must not exist. */
public final class PredicateCheck {
    private static final Duration SHORTEST_SLICE = Duration.ofHours(1);
    private static final int MAX_SLICES = 100;
    private static final Need.Match NONE = new Need.Match(0, null, false);

    private final EvaluationContext context;
    private final String code;
    private final @Nullable Duration window;
    private final boolean latest;
    private final LateLook look;

    private PredicateCheck(EvaluationContext context, String code, @Nullable Duration window, boolean latest) {
        this.context = context;
        this.code = code;
        this.window = window;
        this.latest = latest;
        this.look = new LateLook(context, Objects.requireNonNullElse(window, Duration.ZERO));
    }

    public static Inquiry<List<Evaluation>> sql(SqlPredicate sql, EvaluationContext context) {
        return new PredicateCheck(context, sql.condition(), sql.window(), sql.latest()).inquire();
    }

    public static Inquiry<List<Evaluation>> java(JavaPredicate java, EvaluationContext context) {
        String code = java.code() instanceof JavaCode.Expression expression
                ? expression.source()
                : ((JavaCode.PluginClass) java.code()).name();
        return new PredicateCheck(context, code, java.window(), java.latest()).inquire();
    }

    private Inquiry<List<Evaluation>> inquire() {
        if (window == null) {
            Span all = latest ? context.visibleFrom(null) : Span.ALL;
            Need<Map<Key, Need.Match>> need = latest
                    ? new Need.Latest(
                            context.monitor(), all, context.memory().keys().keySet())
                    : new Need.Matches(context.monitor(), all);
            return Inquiry.ask(need).then(matches -> judge(context, all, all, matches));
        }
        Instant at = context.at();
        Instant succeeded = context.memory().succeededAt();
        Instant usual = at.minus(window);
        Instant start = (succeeded != null && succeeded.isBefore(usual) ? succeeded : usual)
                .minus(context.which().lag());
        if (latest) {
            return newestRows(start);
        }
        Duration gap = Duration.between(context.monitor().schedule().latest(at.minusMillis(1)), at);
        Duration slice = Collections.max(List.of(
                        window, gap, SHORTEST_SLICE, Duration.between(start, at).dividedBy(MAX_SLICES)))
                .plus(context.which().lag());
        // Earlier windows are read first, so that a row which comes between the two reads is not taken for a late one.
        return earlierBreaches()
                .then(earlier -> slices(start, at, slice, Map.of())
                        .then(matches -> withLate(new Span(start, at), matches, earlier)));
    }

    private Inquiry<Map<Key, List<Need.BreachingRuns>>> earlierBreaches() {
        Severity severity = context.monitor().severity();
        return look.windows(true)
                .map(windows -> Inquiry.ask(
                        new Need.Breaches(context.monitor(), windows, null, count -> severity, Set.of(), null)))
                .orElse(Inquiry.done(Map.of()));
    }

    private Inquiry<List<Evaluation>> withLate(
            Span span, Map<Key, Need.Match> matches, Map<Key, List<Need.BreachingRuns>> earlier) {
        Instant succeeded = look.succeeded();
        matches.forEach((key, match) -> {
            if (succeeded != null
                    && match.isBefore(succeeded.minus(context.which().lag()))
                    && !look.isBreaching(key)
                    && !look.open().containsKey(key)) {
                look.open(key, Objects.requireNonNull(match.newest()), BigDecimal.valueOf(match.count()));
            }
        });
        look.breaching(matches.keySet());
        earlier.forEach((key, breaches) -> breaches.forEach(breach -> {
            if (look.note(key, breach.episode())) {
                look.open(key, Objects.requireNonNull(breach.newest()), (BigDecimal)
                        Objects.requireNonNull(breach.value()));
            }
        }));
        Map<Key, Need.Match> all = new LinkedHashMap<>(matches);
        look.open().forEach((key, late) -> {
            if (!span.contains(late.time()) || !matches.containsKey(key)) {
                all.merge(key, new Need.Match(late.value().longValue(), late.time(), false), Need.Match::plus);
            }
        });
        Span shown = look.open().values().stream()
                .map(late -> new Span(late.time(), span.end()))
                .reduce(span, Span::hull);
        return judge(look.done(), span, shown, all);
    }

    /**
     * A long span is read in slices. The newest goes first, so that it shares a scan with the other monitors' windows.
     */
    private Inquiry<Map<Key, Need.Match>> slices(
            Instant start, Instant end, Duration slice, Map<Key, Need.Match> later) {
        Instant cut = Collections.max(List.of(start, end.minus(slice)));
        return Inquiry.ask(new Need.Matches(context.monitor(), new Span(cut, end)))
                .then(matches -> {
                    Map<Key, Need.Match> all = new LinkedHashMap<>(later);
                    matches.forEach((key, match) -> all.merge(key, match, Need.Match::plus));
                    WatchedKeys.requireFewEnough(all.size());
                    return cut.equals(start) ? Inquiry.done(all) : slices(start, cut, slice, all);
                });
    }

    /** A key whose newest row matched stays in breach when that row leaves the window, until a newer one comes. */
    private Inquiry<List<Evaluation>> newestRows(Instant start) {
        Map<Key, Instant> open = context.memory().keys();
        Instant oldest = Stream.concat(
                        look.runs(true, Duration.ZERO).stream()
                                .map(runs -> Objects.requireNonNull(runs.start())
                                        .minus(context.which().lag())),
                        Stream.concat(open.values().stream(), Stream.of(start)))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        Span span = context.visibleFrom(oldest);
        return Inquiry.ask(new Need.Latest(context.monitor(), span, open.keySet()))
                .then(all -> {
                    Map<Key, Need.Match> matches = new LinkedHashMap<>();
                    all.forEach((key, match) -> {
                        Instant time = Objects.requireNonNull(match.newest());
                        Instant run = time.plus(context.which().lag());
                        // An open key extends the span further back than breaches are remembered, so older rows cannot
                        // count as new.
                        boolean unseen =
                                look.remembers(run) && look.note(key, new LateRows.Episode(run, run.plusNanos(1)));
                        boolean usual = open.containsKey(key) || !match.isBefore(start);
                        if (unseen && !usual) {
                            look.open(key, time, BigDecimal.ONE);
                        }
                        if (unseen || usual) {
                            matches.put(key, match);
                        }
                    });
                    look.open()
                            .entrySet()
                            .removeIf(late -> !late.getValue()
                                    .time()
                                    .equals(matches.getOrDefault(late.getKey(), NONE)
                                            .newest()));
                    return judge(look.done(), span, span, matches);
                });
    }

    /** @param shown where the matching rows are */
    private Inquiry<List<Evaluation>> judge(
            EvaluationContext next, Span span, Span shown, Map<Key, Need.Match> matches) {
        Inquiry<Set<Key>> watched = context.which().expect() == null || matches.isEmpty()
                ? Inquiry.done(matches.keySet())
                : Inquiry.ask(new Need.Expected(context.monitor()));
        return watched.then(keys -> SampleRows.attach(context.monitor(), shown, verdicts(span, keys, matches)))
                .map(verdicts -> next.judged(verdicts, unlisted(), remembered(matches)));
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
                        () -> evidence(span, match, look.open().get(key))));
            }
        });
        if (verdicts.isEmpty()) {
            verdicts.add(
                    new Verdict(Key.EMPTY, Verdict.Status.OK, null, BigDecimal.ZERO, () -> evidence(span, NONE, null)));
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

    private Evidence evidence(Span span, Need.Match match, LateRows.@Nullable LateBreach late) {
        String count = Numbers.format(BigDecimal.valueOf(match.count()));
        Duration length = span.length();
        String within = length == null || late != null ? "" : " in the last " + Durations.format(length);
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
                subject + Words.brief(code) + when + (late == null ? "" : LateLook.remark(late)),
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
