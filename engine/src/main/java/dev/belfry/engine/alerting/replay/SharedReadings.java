package dev.belfry.engine.alerting.replay;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.history.History;
import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import dev.belfry.engine.querying.plan.Readings;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.measure.Formula;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads once for {@link Siblings}, so that a table of many tenants is not scanned for each. Siblings for whom that ever
 * fails are read one by one from then on, and so each gets its own result or its own error.
 */
final class SharedReadings implements Readings {
    /** One reading that some siblings wait for. Of a newest row, only the end of the span must agree. */
    private record Question(Siblings siblings, Need<?> need) {}

    /** A history keeps what its judges work out, so each sibling's part lasts as long as the whole. */
    private record Split(History whole, Function<Monitor, History> parts) {}

    private final Readings together;
    private final Readings alone;
    private final Map<MonitorId, Siblings> siblingsOf = new HashMap<>();
    private final Set<Siblings> checked = new HashSet<>();
    private final Map<Siblings, Split> histories = new HashMap<>();

    SharedReadings(List<Siblings> groups, Readings together, Readings alone) {
        this.together = together;
        this.alone = alone;
        groups.forEach(siblings -> siblings.members().forEach(member -> siblingsOf.put(member.id(), siblings)));
    }

    @Override
    public Visit at(Instant at) {
        Visit shared = together.at(at);
        Visit own = alone.at(at);
        return round -> {
            List<Request<?, ?>> rest = new ArrayList<>();
            Map<Question, List<Request<?, ?>>> waiting = new LinkedHashMap<>();
            for (Request<?, ?> request : round) {
                Question question = question(request.need(), at);
                (question == null ? rest : waiting.computeIfAbsent(question, unused -> new ArrayList<>())).add(request);
            }
            waiting.forEach((question, requests) -> rest.addAll(leftOver(question, requests, shared)));
            own.answer(rest);
        };
    }

    private @Nullable Question question(Need<?> need, Instant at) {
        Siblings siblings = siblingsOf.get(need.monitor().id());
        Need<?> forAll = siblings == null ? null : onBehalfOf(siblings.together(), need, at);
        return siblings == null || forAll == null ? null : new Question(siblings, forAll);
    }

    private static @Nullable Need<?> onBehalfOf(Monitor all, Need<?> need, Instant at) {
        if (need instanceof Need.Aggregate it) {
            return new Need.Aggregate(all, it.span(), it.measure());
        } else if (need instanceof Need.Matches it) {
            return new Need.Matches(all, it.span());
        } else if (need instanceof Need.Newest it) {
            return new Need.Newest(all, new Span(null, it.span().end()));
        } else if (need instanceof Need.LastSeen) {
            return new Need.Newest(all, Span.through(null, at));
        } else if (need instanceof HistoryNeed.Measures it) {
            return new HistoryNeed.Measures(all, it.from(), it.until(), it.periods(), it.freshFrom());
        } else if (need instanceof HistoryNeed.Completions it) {
            return new HistoryNeed.Completions(all, it.from(), it.through(), it.freshness());
        }
        return need instanceof HistoryNeed.Earlier it ? new HistoryNeed.Earlier(all, it.span()) : null;
    }

    /** Answers what it can, and gives the requests that must be read alone. */
    private List<Request<?, ?>> leftOver(Question question, List<Request<?, ?>> requests, Visit visit) {
        Siblings siblings = question.siblings();
        try {
            if (checked.add(siblings)) {
                siblings.requireToldApart(expecting -> read(new Need.Expected(expecting), visit));
            }
            if (question.need() instanceof Need.Aggregate need) {
                return shareMeasure(siblings.shares(read(need, visit)), requests);
            } else if (question.need() instanceof Need.Newest need) {
                shareNewest(siblings, need, requests, visit);
            } else {
                Object reading = read(question.need(), visit);
                Function<Monitor, ?> shares =
                        reading instanceof History history ? parts(siblings, history) : siblings.shares(byKey(reading));
                requests.forEach(request -> answer(request, shares.apply(request.monitor())));
            }
            return List.of();
        } catch (RuntimeException e) {
            siblings.members().forEach(member -> siblingsOf.remove(member.id()));
            return requests;
        }
    }

    /** Gives those with a value so close to their own limit that its last digits decide. A whole number has none. */
    private static List<Request<?, ?>> shareMeasure(
            Function<Monitor, Map<Key, Optional<Number>>> shares, List<Request<?, ?>> requests) {
        List<Request<?, ?>> undecided = new ArrayList<>();
        for (Request<?, ?> request : requests) {
            Map<Key, Optional<Number>> share = shares.apply(request.monitor());
            if (share.values().stream()
                    .flatMap(Optional::stream)
                    .anyMatch(
                            value -> Formula.isAtALimit(value, request.monitor().what())
                                    && !(value instanceof BigDecimal exact && exact.scale() <= 0))) {
                undecided.add(request);
            } else {
                answer(request, share);
            }
        }
        return undecided;
    }

    /** Limits differ, and so does how far back each looks. The longest span answers them all. */
    private static void shareNewest(Siblings siblings, Need.Newest need, List<Request<?, ?>> requests, Visit visit) {
        Span longest = requests.stream()
                .map(request -> span(request.need()))
                .reduce(Span::hull)
                .orElseThrow();
        Function<Monitor, Map<Key, Instant>> shares = siblings.shares(read(
                new Need.Newest(
                        siblings.together(),
                        new Span(longest.start(), need.span().end())),
                visit));
        for (Request<?, ?> request : requests) {
            Map<Key, Instant> newest = new LinkedHashMap<>(shares.apply(request.monitor()));
            newest.values().removeIf(time -> !span(request.need()).contains(time));
            answer(request, newest);
        }
    }

    private Function<Monitor, History> parts(Siblings siblings, History whole) {
        Split split = histories.get(siblings);
        if (split == null || !split.whole().equals(whole)) {
            var readings = siblings.shares(whole.readings());
            var older = siblings.shares(whole.older().stream().collect(Collectors.toMap(key -> key, key -> true)));
            Map<MonitorId, History> parts = new HashMap<>();
            split = new Split(
                    whole,
                    member -> parts.computeIfAbsent(
                            member.id(),
                            id -> whole.part(
                                    readings.apply(member), older.apply(member).keySet())));
            histories.put(siblings, split);
        }
        return split.parts();
    }

    private static Span span(Need<?> need) {
        return need instanceof Need.Newest newest ? newest.span() : ((Need.LastSeen) need).span();
    }

    @SuppressWarnings("unchecked") // a share has the type of the need that it was read for
    private static <R> void answer(Request<?, R> request, Object share) {
        request.answer((R) share);
    }

    @SuppressWarnings("unchecked") // every other need that is shared has a reading by key
    private static Map<Key, ?> byKey(Object reading) {
        return (Map<Key, ?>) reading;
    }

    private static <R> R read(Need<R> need, Visit visit) {
        Request<Need<R>, R> request = new Request<>(need);
        visit.answer(List.of(request));
        return request.reading();
    }
}
