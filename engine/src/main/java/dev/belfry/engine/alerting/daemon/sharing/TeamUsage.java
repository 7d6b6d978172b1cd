package dev.belfry.engine.alerting.daemon.sharing;

import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The statement time of one team, as it is stored.
 *
 * @param days the last few
 * @param costliest of the last day, by the name of the monitor or report
 */
public record TeamUsage(Map<LocalDate, Duration> days, Map<String, Duration> costliest) {
    static final TeamUsage NONE = new TeamUsage(Map.of(), Map.of());

    private static final int DAYS_KEPT = 8;
    private static final int NAMES_KEPT = 100;

    public Duration on(LocalDate day) {
        return days.getOrDefault(day, Duration.ZERO);
    }

    /** The costliest first. */
    public List<Map.Entry<String, Duration>> costliestOn(LocalDate day, int most) {
        return days.containsKey(day) && Collections.max(days.keySet()).equals(day) ? top(costliest, most) : List.of();
    }

    TeamUsage plus(LocalDate day, Map<String, Duration> byName) {
        Map<String, Duration> names = new HashMap<>(byName);
        costliestOn(day, NAMES_KEPT).forEach(name -> names.merge(name.getKey(), name.getValue(), Duration::plus));
        var totals = new TreeMap<>(days);
        byName.values().forEach(time -> totals.merge(day, time, Duration::plus));
        return new TeamUsage(
                totals.tailMap(day.minusDays(DAYS_KEPT), false),
                top(names, NAMES_KEPT).stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private static List<Map.Entry<String, Duration>> top(Map<String, Duration> times, int most) {
        return times.entrySet().stream()
                .sorted(Map.Entry.<String, Duration>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(most)
                .toList();
    }
}
