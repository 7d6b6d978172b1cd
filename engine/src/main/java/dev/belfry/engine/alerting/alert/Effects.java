package dev.belfry.engine.alerting.alert;

import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Recipient;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The notifications, timeline entries, actions and evaluations that a step asks for. None of them may happen before the
 * step's state is stored.
 *
 * @param rechecks monitors to evaluate now, because a page waits on the result
 */
public record Effects(
        List<Notice> notices,
        List<TimelineEntry> timeline,
        List<Attempt> attempts,
        Set<MonitorId> rechecks,
        List<Readdressed> readdressed) {

    /**
     * @param alerts all those that the notification is about
     * @param repeat whether it only says again what the recipient knows, with newer figures
     */
    public record Notice(Recipient to, Notification notification, List<Alert> alerts, boolean repeat) {}

    /** An incident whose destination has been given another name.
     *
     * @param byFormerSettings whether it began before the destination was last set to reach other people
     */
    public record Readdressed(String incident, Recipient from, Recipient to, boolean byFormerSettings) {}

    /**
     * One run of an action for one alert.
     *
     * @param notification what an HTTP action posts
     */
    public record Attempt(String action, int number, Alert alert, Notification notification) {}

    public Effects() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new LinkedHashSet<>(), new ArrayList<>());
    }
}
