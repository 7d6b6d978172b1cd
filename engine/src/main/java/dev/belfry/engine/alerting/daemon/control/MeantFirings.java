package dev.belfry.engine.alerting.daemon.control;

import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.alerting.store.history.Firings;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.text.Globs;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the firings that someone means when they mark a monitor. */
record MeantFirings(Firings firings, Visibility visibility) {
    private static final int MOST = 10_000;

    /** @param at null for those that are open, or else for the last to have fired */
    List<Firing> find(Selector selector, @Nullable Instant at) {
        firings.catchUp();
        if (at != null) {
            // Times are shown to the minute, so the one that is typed may be just before the firing.
            return some(
                    latest(
                            selector,
                            firing -> firing.wasOpenAt(at)
                                    || firing.firedAt()
                                            .truncatedTo(ChronoUnit.MINUTES)
                                            .equals(at),
                            MOST),
                    "nothing of " + selector + " was firing at " + at + "; `belfry why` lists the times");
        }
        List<Firing> open = latest(selector, firing -> firing.resolvedAt() == null, MOST);
        if (!open.isEmpty()) {
            return open;
        }
        Instant last = some(latest(selector, firing -> true, 1), "nothing of " + selector + " has fired").stream()
                .map(Firing::firedAt)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return latest(selector, firing -> firing.firedAt().equals(last), MOST);
    }

    private List<Firing> latest(Selector selector, Predicate<Firing> filter, int mostEach) {
        MonitorIndex monitors = visibility.monitors();
        Predicate<Firing> chosen = firing -> visibility.sees(firing.monitor(), firing.source(), firing.key())
                && selector.matches(idOf(firing, monitors), firing.key(), monitors);
        return Stream.concat(
                        Stream.of(selector.monitor()),
                        monitors.names().stream().filter(name -> Globs.matches(selector.monitor(), name)))
                .distinct()
                .flatMap(name -> firings.ofMonitor(name, filter.and(chosen), mostEach).stream())
                .toList();
    }

    private static MonitorId idOf(Firing firing, MonitorIndex monitors) {
        Map<String, @Nullable String> instance = firing.key().asMap();
        instance.keySet()
                .retainAll(monitors.named(firing.monitor()).stream()
                        .findFirst()
                        .map(monitor -> monitor.id().instance().names())
                        .orElse(List.of()));
        return new MonitorId(firing.monitor(), firing.source(), Key.of(instance));
    }

    private static List<Firing> some(List<Firing> found, String otherwise) {
        if (found.isEmpty()) {
            throw Refusal.notFound(otherwise);
        }
        return found;
    }
}
