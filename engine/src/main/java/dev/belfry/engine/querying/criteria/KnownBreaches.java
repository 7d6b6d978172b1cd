package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.LateRows.Episode;
import dev.belfry.rules.model.Key;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** When each key has lately been in breach, so that judging those runs again pages nobody twice. */
final class KnownBreaches {
    private static final int MAX_ENDED = 20_000;

    private final Map<Key, List<Episode>> episodes;

    KnownBreaches(Map<Key, List<Episode>> stored) {
        this.episodes = new HashMap<>(stored);
    }

    Map<Key, List<Episode>> all() {
        return Map.copyOf(episodes);
    }

    boolean isBreaching(Key key) {
        return episodes.getOrDefault(key, List.of()).stream().anyMatch(each -> each.end() == null);
    }

    /** Just these keys are in breach at one run, and all were last judged at an earlier one. */
    void breaching(Set<Key> keys, Instant earlier, Instant now) {
        episodes.replaceAll((key, own) -> keys.contains(key) || !isBreaching(key)
                ? own
                : own.stream()
                        .map(each -> each.end() == null ? new Episode(each.start(), now) : each)
                        .toList());
        keys.forEach(key -> add(key, new Episode(earlier, null)));
    }

    /** Whether it is part of none that was known. */
    boolean add(Key key, Episode episode) {
        List<Episode> known = episodes.getOrDefault(key, List.of());
        List<Episode> same = known.stream().filter(episode::overlaps).toList();
        Episode whole = same.stream().reduce(episode, Episode::hull);
        if (!same.equals(List.of(whole))) {
            episodes.put(
                    key,
                    Stream.concat(known.stream().filter(each -> !same.contains(each)), Stream.of(whole))
                            .toList());
        }
        return same.isEmpty();
    }

    /** If too many have ended, the instant by which enough of them had. */
    Optional<Instant> excessUntil() {
        List<Instant> ends = episodes.values().stream()
                .flatMap(List::stream)
                .flatMap(each -> Stream.ofNullable(each.end()))
                .toList();
        return ends.size() > MAX_ENDED
                ? ends.stream().sorted().skip(ends.size() - MAX_ENDED / 2).findFirst()
                : Optional.empty();
    }

    void forgetEndedBy(Instant time) {
        episodes.replaceAll((key, own) -> own.stream()
                .filter(each -> each.end() == null || each.end().isAfter(time))
                .toList());
        episodes.values().removeIf(List::isEmpty);
    }
}
