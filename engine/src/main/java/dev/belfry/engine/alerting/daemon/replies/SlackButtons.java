package dev.belfry.engine.alerting.daemon.replies;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.IncidentControls;
import dev.belfry.engine.alerting.daemon.control.IncidentControls.Outcome;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import dev.belfry.engine.alerting.store.Clicks;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.slack.Click;
import dev.belfry.notifiers.slack.SlackWorkspace;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.Team;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Acts on the stored clicks of Slack's buttons, with the rights of whoever clicked. */
final class SlackButtons {
    private static final Logger LOG = LoggerFactory.getLogger(SlackButtons.class);
    /** By then the person has found another way, and the click would only surprise them. */
    private static final Duration GIVEN_UP_AFTER = Duration.ofDays(1);

    private static final int FAILURES_WORTH_TELLING = 10;

    private final ReplyContext context;
    private final Clicks clicks;
    private final Map<String, SlackWorkspace> workspaces;
    private final ReplyFaults faults;
    /** By destination, when Slack may be asked again after a failure. */
    private final Map<String, Instant> pausedUntil = new HashMap<>();

    /** @param workspaces by destination */
    SlackButtons(ReplyContext context, Map<String, SlackWorkspace> workspaces, ReplyFaults faults) {
        this.context = context;
        this.clicks = Clicks.of(context.config().state().get(), context.store().database());
        this.workspaces = workspaces;
        this.faults = faults;
    }

    void store(String destination, Click click) {
        clicks.add(new Clicks.Received(destination, click));
    }

    synchronized void actOnWaiting() {
        List<Clicks.Received> oldestFirst = clicks.waiting().stream()
                .sorted(Comparator.comparing(received -> received.click().at()))
                .toList();
        for (Clicks.Received received : oldestFirst) {
            SlackWorkspace workspace = workspaces.get(received.destination());
            if (workspace == null || isSettled(received, workspace)) {
                clicks.remove(received);
            }
        }
    }

    /** False if it must be tried again, since Slack could not say who clicked. */
    private boolean isSettled(Clicks.Received received, SlackWorkspace workspace) {
        Click click = received.click();
        String destination = received.destination();
        if (context.clock().instant().isBefore(pausedUntil.getOrDefault(destination, Instant.MIN))) {
            return false;
        }
        try {
            Optional<Caller> caller = callerOf(click, workspace);
            faults.worked(destination);
            if (caller.isPresent()) {
                act(click, caller.get(), workspace);
            } else {
                answer(() -> workspace.tellPrivately(
                        click,
                        "Nothing was done: guests, and people from other workspaces, cannot use these buttons."));
            }
            return true;
        } catch (CallFailed e) {
            faults.failed(destination, e, FAILURES_WORTH_TELLING);
            if (e.isRefusal()) {
                answer(() -> workspace.tellPrivately(
                        click,
                        "Nothing was done, since Belfry cannot find out who you are. Its operators have been told."));
                return true;
            }
            pausedUntil.put(
                    destination, context.clock().instant().plus(e.retryAfter().orElse(Duration.ZERO)));
            return click.at().plus(GIVEN_UP_AFTER).isBefore(context.clock().instant());
        }
    }

    private void act(Click click, Caller caller, SlackWorkspace workspace) {
        try {
            IncidentControls incident = context.controls().apply(caller).ofIncident(click.monitor(), click.incident());
            Outcome outcome = switch (click.button()) {
                case ACKNOWLEDGE -> incident.acknowledge(click.at());
                case SILENCE ->
                    incident.silence(
                            click.at(),
                            Click.Button.SILENCE_LASTS,
                            context.clock().instant());
                case FALSE_ALARM -> incident.markAsFalseAlarm(click.at());
            };
            if (outcome == Outcome.DONE_AFTERWARDS) {
                answer(() -> workspace.replaceButtons(click, "Marked as a false alarm by " + caller.person()));
            } else if (outcome == Outcome.NOTHING_LEFT) {
                answer(() -> workspace.tellPrivately(click, "Nothing was done, since this incident is over."));
            }
        } catch (Refusal e) {
            answer(
                    () -> workspace.tellPrivately(
                            click,
                            "Nothing was done: you are not in the team that owns this monitor. A team's `members` must list your address, or a Slack user group of yours as @handle."));
        }
    }

    /** Without teams, every full member of the workspace may act. */
    private Optional<Caller> callerOf(Click click, SlackWorkspace workspace) throws CallFailed {
        SlackWorkspace.Member member = workspace.whoPressed(click).orElse(null);
        if (member == null) {
            return Optional.empty();
        }
        Config config = context.config();
        List<String> admins = config.web().get().admins();
        boolean namesUserGroups = Stream.concat(
                        admins.stream(), config.teams().values().stream().flatMap(team -> team.members().stream()))
                .anyMatch(name -> name.startsWith("@"));
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Optional.ofNullable(member.email()).ifPresent(names::add);
        if (namesUserGroups) {
            workspace.userGroupsOf(click).forEach(handle -> names.add("@" + handle));
        }
        if (config.teams().isEmpty() || admins.stream().anyMatch(names::contains)) {
            return Optional.of(new Caller(Caller.Role.ADMIN, "Slack", member.name(), Set.of()));
        }
        Set<String> teams = config.teams().values().stream()
                .filter(team -> team.members().stream().anyMatch(names::contains))
                .map(Team::name)
                .collect(Collectors.toSet());
        return Optional.of(new Caller(Caller.Role.MEMBER, "Slack", member.name(), teams));
    }

    private interface Answer {
        void send() throws CallFailed;
    }

    /** The click has been dealt with, whether or not Slack takes the answer. */
    private static void answer(Answer answer) {
        try {
            answer.send();
        } catch (CallFailed e) {
            LOG.warn("cannot answer a click in Slack: {}", e.reason());
        }
    }
}
