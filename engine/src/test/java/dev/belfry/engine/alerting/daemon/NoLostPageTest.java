package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.Mishaps.Arrival;
import dev.belfry.engine.alerting.daemon.Mishaps.Minute;
import dev.belfry.engine.support.Lists;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds what the receivers got, through many {@link Mishaps}, against what was true. */
class NoLostPageTest {
    /** A parent's verdict may be five minutes old, and a page may wait two more for a new one. */
    private static final Duration LASTING = Duration.ofMinutes(8);

    /** One incident of the parent or the child, as it was made and as it arrived. */
    private record Told(String subject, Instant opened, Instant arrived, Instant resolved) {
        boolean isOpenAt(Instant time) {
            return !opened.isAfter(time) && resolved.isAfter(time);
        }
    }

    private Mishaps mishaps;

    @ParameterizedTest
    @ValueSource(longs = {2, 7})
    void aBreachThatLastsReachesAPersonAndEveryNotificationWasTrue(long seed, @TempDir Path home) {
        mishaps = new Mishaps(home, seed);
        try (TestNode node = mishaps.node) {
            mishaps.play(150);
            mishaps.calmDown();
            assertThat(node.engine().store().outbox().backlogs()).isEmpty();
        }

        List<Told> incidents = incidentsInOrder();
        nobodyIsPagedTwice(incidents);
        aBreachThatLastsIsPaged(incidents);
        mishaps.arrivals.stream()
                .filter(arrival -> isModelled(arrival.notification()))
                .forEach(this::wasTrueWhenMade);
        actionsAreFewAndNeverRepeated();
    }

    private List<Told> incidentsInOrder() {
        List<Told> incidents = new ArrayList<>();
        for (List<Arrival> own : Lists.grouped(
                        mishaps.arrivals, one -> one.notification().incident())
                .values()) {
            List<Notification> messages =
                    own.stream().map(Arrival::notification).distinct().toList();
            assertThat(messages.stream().map(message -> message.event() + " ").collect(Collectors.joining()))
                    .as(messages.get(0).summary())
                    .matches("TRIGGER (UPDATE |ACKNOWLEDGE )*RESOLVE ");
            if (isModelled(messages.get(0))) {
                incidents.add(new Told(
                        subjectOf(messages.get(0)),
                        messages.get(0).at(),
                        own.get(0).at(),
                        messages.get(messages.size() - 1).at()));
            }
        }
        return incidents;
    }

    /** No rename, edit, restart or change of a destination opens a second incident. */
    private static void nobodyIsPagedTwice(List<Told> incidents) {
        for (Told incident : incidents) {
            assertThat(incidents)
                    .filteredOn(
                            other -> other.subject().equals(incident.subject()) && other.isOpenAt(incident.opened()))
                    .hasSizeLessThan(2);
        }
    }

    private void aBreachThatLastsIsPaged(List<Told> incidents) {
        int owed = 0;
        for (Instant time : mishaps.minutes.keySet()) {
            Map<Instant, Minute> recent = mishaps.minutes.subMap(time.minus(LASTING), true, time, true);
            for (String subject : mishaps.minutes.get(time).breaching()) {
                if (recent.size() > LASTING.toMinutes()
                        && recent.entrySet().stream()
                                .allMatch(one -> isOwed(subject, one.getKey(), one.getValue(), incidents))) {
                    owed++;
                    assertThat(incidents)
                            .as("%s at %s", subject, time)
                            .anyMatch(told -> told.subject().equals(subject) && told.isOpenAt(time));
                }
            }
        }
        assertThat(owed).isPositive();
    }

    private boolean isOwed(String subject, Instant time, Minute minute, List<Told> incidents) {
        if (!minute.readable()
                || !minute.breaching().contains(subject)
                || minute.silenced().contains(subject)) {
            return false;
        }
        String parent = subject.replace("child", "parent");
        boolean someoneKnows = minute.silenced().contains(parent)
                || incidents.stream()
                        .filter(told -> told.subject().equals(parent) && told.isOpenAt(time))
                        .anyMatch(told -> !told.arrived().isAfter(time)
                                || mishaps.acknowledgements.stream()
                                        .anyMatch(one -> one.subject().equals(parent)
                                                && told.isOpenAt(one.at())
                                                && !one.at().isAfter(time)));
        return subject.equals(parent)
                || !(minute.childRemoved() || (minute.breaching().contains(parent) && someoneKnows));
    }

    private void wasTrueWhenMade(Arrival arrival) {
        Notification message = arrival.notification();
        String subject = subjectOf(message);
        Minute minute = mishaps.minutes.get(message.at());
        boolean breaching = minute.breaching().contains(subject);
        String what = message.at() + " " + message.summary();
        if (message.event() == Event.TRIGGER) {
            boolean saysItIsOld =
                    message.facts().stream().anyMatch(fact -> fact.name().equals("Last seen"));
            assertThat((breaching && minute.readable()) || saysItIsOld).as(what).isTrue();
            assertThat(minute.silenced()).as(what).doesNotContain(subject);
            assertThat(arrival.atPresentUrl() || subject.startsWith("parent"))
                    .as(what)
                    .isTrue();
        } else if (message.event() == Event.RESOLVE) {
            assertThat(
                            message.summary().endsWith("the monitor was removed")
                                    ? minute.childRemoved()
                                    : !breaching && minute.readable())
                    .as(what)
                    .isTrue();
        }
    }

    private void actionsAreFewAndNeverRepeated() {
        assertThat(mishaps.actions)
                .isNotEmpty()
                .extracting(Notification::incident)
                .doesNotHaveDuplicates();
        for (Notification action : mishaps.actions) {
            Minute minute = mishaps.minutes.get(action.at());
            assertThat(minute.readable()
                            && minute.breaching().contains(subjectOf(action).replace("remedied", "child")))
                    .isTrue();
            assertThat(mishaps.actions)
                    .filteredOn(other -> subjectOf(other).equals(subjectOf(action))
                            && !other.at().isAfter(action.at())
                            && other.at().isAfter(action.at().minusSeconds(3600)))
                    .hasSizeLessThanOrEqualTo(Mishaps.MOST_ATTEMPTS);
        }
    }

    private static boolean isModelled(Notification message) {
        return message.monitor().equals("parent") || message.monitor().startsWith("child");
    }

    private static String subjectOf(Notification message) {
        return Mishaps.subject(message.monitor(), message.items().get(0).key().get("name"));
    }
}
