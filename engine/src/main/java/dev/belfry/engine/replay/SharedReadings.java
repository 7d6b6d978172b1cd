package dev.belfry.engine.replay;

import dev.belfry.engine.criteria.Need;
import dev.belfry.engine.criteria.Span;
import dev.belfry.engine.plan.Readings;
import dev.belfry.engine.plan.Request;
import dev.belfry.engine.plan.measure.Formula;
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
import org.jspecify.annotations.Nullable;

/**
 * Reads once for {@link Siblings}, so that a table of many tenants is not scanned for each. Siblings for whom that ever
 * fails are read one by one from then on, and so each gets its own result or its own error.
 */
final class SharedReadings implements Readings {
    /** One reading that some siblings wait for. Of {@code newest}, only the end of the span must agree. */
    private record Question(Siblings siblings, Class<?> kind, Span span) {}

    private final Readings together;
    private final Readings alone;
    private final Map<MonitorId, Siblings> siblingsOf = new HashMap<>();
    private final Set<Siblings> checked = new HashSet<>();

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
        if (siblings == null) {
            return null;
        } else if (need instanceof Need.Aggregate aggregate) {
            return new Question(siblings, Need.Aggregate.class, aggregate.span());
        } else if (need instanceof Need.Matches matches) {
            return new Question(siblings, Need.Matches.class, matches.span());
        } else if (need instanceof Need.Newest newest) {
            return new Question(
                    siblings, Need.Newest.class, new Span(null, newest.span().end()));
        }
        return need instanceof Need.LastSeen ? new Question(siblings, Need.Newest.class, Span.through(null, at)) : null;
    }

    /** Answers what it can, and gives the requests that must be read alone. */
    private List<Request<?, ?>> leftOver(Question question, List<Request<?, ?>> requests, Visit visit) {
        Siblings siblings = question.siblings();
        try {
            if (checked.add(siblings)) {
                siblings.requireToldApart(expecting -> read(new Need.Expected(expecting), visit));
            }
            if (requests.get(0).need() instanceof Need.Aggregate first) {
                return shareMeasure(siblings, first, requests, visit);
            } else if (question.kind() == Need.Matches.class) {
                var shares = siblings.shares(read(new Need.Matches(siblings.together(), question.span()), visit));
                requests.forEach(request -> answer(request, shares.apply(request.monitor())));
            } else {
                shareNewest(question, requests, visit);
            }
            return List.of();
        } catch (RuntimeException e) {
            siblings.members().forEach(member -> siblingsOf.remove(member.id()));
            return requests;
        }
    }

    /** Gives those with a value so close to their own limit that its last digits decide. A whole number has none. */
    private static List<Request<?, ?>> shareMeasure(
            Siblings siblings, Need.Aggregate need, List<Request<?, ?>> requests, Visit visit) {
        var shares = siblings.shares(read(new Need.Aggregate(siblings.together(), need.span(), need.measure()), visit));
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
    private static void shareNewest(Question question, List<Request<?, ?>> requests, Visit visit) {
        Span longest = requests.stream()
                .map(request -> span(request.need()))
                .reduce(Span::hull)
                .orElseThrow();
        Siblings siblings = question.siblings();
        Function<Monitor, Map<Key, Instant>> shares = siblings.shares(read(
                new Need.Newest(
                        siblings.together(),
                        new Span(longest.start(), question.span().end())),
                visit));
        for (Request<?, ?> request : requests) {
            Map<Key, Instant> newest = new LinkedHashMap<>(shares.apply(request.monitor()));
            newest.values().removeIf(time -> !span(request.need()).contains(time));
            answer(request, newest);
        }
    }

    private static Span span(Need<?> need) {
        return need instanceof Need.Newest newest ? newest.span() : ((Need.LastSeen) need).span();
    }

    @SuppressWarnings("unchecked") // a share has the type of the need that it was read for
    private static <R> void answer(Request<?, R> request, Object share) {
        request.answer((R) share);
    }

    private static <R> R read(Need<R> need, Visit visit) {
        Request<Need<R>, R> request = new Request<>(need);
        visit.answer(List.of(request));
        return request.reading();
    }
}
