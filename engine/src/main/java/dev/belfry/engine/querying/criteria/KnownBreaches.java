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

    /** Notes that exactly these keys are in breach at a run. All keys were last judged at the earlier one. */
    void breaching(Set<Key> keys, Instant earlier, Instant now) {
        episodes.replaceAll((key, own) -> keys.contains(key) || !isBreaching(key)
                ? own
                : own.stream()
                        .map(each -> each.end() == null ? new Episode(each.start(), now) : each)
                        .toList());
        keys.forEach(key -> add(key, new Episode(earlier, null)));
    }

    /** Adds an episode, and returns whether it is new, which is when it overlaps no known one. */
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

    /** If too many ended episodes are stored, the time before which they should be forgotten. */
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
