package dev.belfry.engine.alerting.replay.tune;

import dev.belfry.engine.alerting.replay.Outcome;
import dev.belfry.engine.alerting.store.history.Firing;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Matches what people marked in the daemon with the incidents of a backtest, and says which a change must keep. */
final class Marks {
    private final Map<Key, List<Firing>> marked;
    private final Outcome before;
    private final Schedule schedule;
    private final List<Outcome.Firing> real;
    private final List<Outcome.Firing> required;

    Marks(List<Firing> marked, Outcome before, Schedule schedule) {
        this.marked = Lists.grouped(marked, Firing::key);
        this.before = before;
        this.schedule = schedule;
        this.real = before.incidents().stream()
                .filter(incident -> has(incident, Firing.Mark.REAL))
                .toList();
        // If no incident had to be kept, the best change would be one that never fires.
        this.required = !real.isEmpty()
                ? real
                : before.incidents().stream()
                        .filter(incident -> !has(incident, Firing.Mark.FALSE_ALARM))
                        .max(Comparator.comparing(Outcome.Firing::severity)
                                .thenComparing(incident -> Duration.between(incident.opened(), before.endOf(incident))))
                        .stream()
                        .toList();
    }

    boolean areKeptIn(List<Outcome.Firing> incidents) {
        return required.stream()
                .allMatch(incident -> successor(incident, incidents).isPresent());
    }

    List<Tuning.Kept> keptIn(List<Outcome.Firing> incidents) {
        return required.stream()
                .map(incident -> new Tuning.Kept(
                        incident,
                        !real.isEmpty(),
                        Duration.between(
                                        incident.opened(),
                                        successor(incident, incidents)
                                                .orElseThrow()
                                                .opened())
                                .toSeconds()))
                .toList();
    }

    Tuning.Counts count(Outcome outcome) {
        long falseAlarms = outcome.incidents().stream()
                .filter(incident -> has(incident, Firing.Mark.FALSE_ALARM))
                .count();
        return new Tuning.Counts(outcome.pages(), outcome.incidents().size(), (int) falseAlarms);
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (real.isEmpty() && !required.isEmpty()) {
            notes.add(
                    "No incident of this span is marked real, so only the worst had to stay. Mark those that matter with `belfry mark --real`.");
        } else if (required.isEmpty() && !before.incidents().isEmpty()) {
            notes.add("Every incident of this span is marked as a false alarm, so none had to stay.");
        }
        long unseen = marked.values().stream()
                .flatMap(List::stream)
                .filter(firing -> firing.mark() == Firing.Mark.REAL
                        && real.stream().noneMatch(incident -> isSame(incident, firing)))
                .count();
        if (unseen > 0) {
            notes.add(
                    "This says nothing about " + Words.count(unseen, "incident")
                            + " marked real that the backtest lacks: the span is too short, or the rule or the rows have changed since.");
        }
        return notes;
    }

    /** The first incident of the same key, as severe, within the time of this one. */
    private Optional<Outcome.Firing> successor(Outcome.Firing incident, List<Outcome.Firing> others) {
        return others.stream()
                .filter(other ->
                        other.key().equals(incident.key()) && other.source().equals(incident.source()))
                .filter(other -> !incident.severity().exceeds(other.severity()))
                .filter(other -> !other.opened().isAfter(before.endOf(incident))
                        && !before.endOf(other).isBefore(incident.opened()))
                .findFirst();
    }

    private boolean has(Outcome.Firing incident, Firing.Mark mark) {
        return marked.getOrDefault(incident.key(), List.of()).stream()
                .anyMatch(firing -> firing.mark() == mark && isSame(incident, firing));
    }

    /** The daemon may have fired one run later than the backtest, as for a row that came late. */
    private boolean isSame(Outcome.Firing incident, Firing firing) {
        Instant resolved = firing.resolvedAt();
        return incident.source().equals(firing.source())
                && incident.key().equals(firing.key())
                && !before.endOf(incident).isBefore(schedule.latest(firing.firedAt()))
                && (resolved == null || incident.opened().isBefore(resolved));
    }
}
