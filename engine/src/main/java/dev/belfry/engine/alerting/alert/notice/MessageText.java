package dev.belfry.engine.alerting.alert.notice;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Digests;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.Policy;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.state.Explained;
import dev.belfry.engine.alerting.alert.step.Mention;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notification.Fact;
import dev.belfry.notifiers.Notification.Link;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Wording;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Words one message about some alerts of an incident, for someone who reads it on a phone at night. */
public final class MessageText {
    private static final int MOST_ITEMS = 50;
    private static final int MOST_KEPT_BACK = 20;

    private final StepContext context;
    private final Incident incident;
    private final List<Mention> mentions;
    private final Mention lead;
    private final Alert alert;
    private final Wording wording;
    private final AuthorText notes;

    MessageText(StepContext context, Incident incident, List<Mention> mentions) {
        this.context = context;
        this.incident = incident;
        this.mentions = mentions.stream()
                .sorted(Comparator.comparing(
                                (Mention mention) -> mention.alert().severity())
                        .reversed())
                .toList();
        this.lead = this.mentions.get(0);
        this.alert = lead.alert();
        Policy policy = context.policy(alert.monitor());
        this.wording = policy == null ? Wording.NONE : policy.wording();
        this.notes = AuthorText.of(wording, alert.fullKey(), alert.last().evidence());
    }

    public static String title(Alert alert) {
        Key key = alert.fullKey();
        return alert.monitor().name() + (key.isEmpty() ? "" : " [" + key + "]");
    }

    /** Each attempt has an id of its own, on which a receiver can refuse a repeat. */
    public static Notification forAttempt(StepContext context, Alert alert, String action, int number) {
        String id = Digests.of(List.of(alert.id(), alert.since() + " " + number));
        var asIfTold = new Incident(
                id,
                new Recipient(action, null),
                alert.severity(),
                false,
                Map.of(),
                alert.since(),
                context.now(),
                false,
                null,
                null);
        return new MessageText(context, asIfTold, List.of(Mention.of(alert)))
                .notification(Event.TRIGGER, LineageText.Part.NONE);
    }

    /** The alerts that it is about, the most severe first. None if it says that they are over. */
    List<Alert> openAlerts() {
        return lead.ended() ? List.of() : Lists.mapped(mentions, Mention::alert);
    }

    Notification notification(Event event, LineageText.Part lineage) {
        return new Notification(
                event,
                incident.id(),
                incident.dedupKey(),
                Notification.Level.valueOf(incident.severity().name()),
                alert.monitor().name(),
                alert.monitor().source().isEmpty() ? "belfry" : alert.monitor().source(),
                opening(event)
                        + summary()
                        + explanation(true).map(text -> "; " + text).orElse("")
                        + lineage.summary(),
                lead.ended() ? null : notes.description(),
                incident.since(),
                context.now(),
                Stream.concat(facts(event).stream(), lineage.facts().stream()).toList(),
                wording.labels(),
                mentions.stream().limit(MOST_ITEMS).map(MessageText::item).toList(),
                mentions.size(),
                lead.ended()
                        ? List.of()
                        : Stream.concat(lineage.tables().stream(), tables().stream())
                                .toList(),
                links());
    }

    private String opening(Event event) {
        return switch (event) {
            case RESOLVE -> "Resolved: ";
            case ACKNOWLEDGE -> "Acknowledged: ";
            case REMINDER -> alert.last().clearSince() == null ? "Still firing: " : "Not yet acknowledged: ";
            case UPDATE ->
                lead.ended()
                        ? "Partly resolved, " + Words.count(incident.members().size(), "key") + " still firing: "
                        : "Update: ";
            default -> "";
        };
    }

    private String summary() {
        String own = notes.summary();
        String words = own == null || lead.ended() ? lead.words() : own;
        if (Fault.isFault(alert.monitor().name())) {
            return "Belfry: " + words
                    + (mentions.size() > 1 ? " (and " + (mentions.size() - 1) + " more like it)" : "");
        }
        String name = alert.monitor().name();
        String source = context.monitorIndex().sourcesOf(name).size() > 1
                ? " on " + alert.monitor().source()
                : "";
        return mentions.size() == 1
                ? title(alert) + source + ": " + words
                : name + source + ": "
                        + Words.count(mentions.size() + context.keysToFollow().getOrDefault(name, 0), "key")
                        + ", such as [" + alert.fullKey() + "]: " + words;
    }

    /** @param current whether to give one that may still pass for the present state, or an older one */
    private Optional<String> explanation(boolean current) {
        return Optional.ofNullable(context.alertState().explanations().get(alert.id()))
                .filter(explained -> !lead.ended() && explained.isAbout(alert))
                .filter(explained -> explained.isCurrentAt(context.now()) == current)
                .map(Explained::text);
    }

    private List<Fact> facts(Event event) {
        List<Fact> facts = new ArrayList<>();
        if (notes.summary() != null && !lead.ended() && mentions.size() == 1) {
            facts.add(new Fact("Seen", lead.words()));
        }
        explanation(false).ifPresent(text -> facts.add(new Fact("When it began", text)));
        if (event == Event.RESOLVE) {
            facts.add(new Fact(
                    "Lasted",
                    Durations.format(Duration.between(incident.since(), context.now())
                            .truncatedTo(ChronoUnit.SECONDS)
                            .abs())));
        }
        List<String> keptBack = mentions.stream()
                .flatMap(mention -> mention.keptBack().stream())
                .distinct()
                .toList();
        if (!keptBack.isEmpty()) {
            facts.add(new Fact("Muted by this, and never sent", Words.listed(keptBack, MOST_KEPT_BACK)));
        }
        if (!lead.ended() && isOld(alert)) {
            facts.add(new Fact(
                    "Last seen",
                    Words.time(
                            context.alertState().seenAt(alert), context.config().timezone())));
        }
        String acknowledgedBy = alert.page().acknowledgedBy();
        if (acknowledgedBy != null) {
            facts.add(new Fact("Acknowledged by", acknowledgedBy));
        }
        String note = alert.page().note();
        if (note != null) {
            facts.add(new Fact("Note", note));
        }
        if (alert.hold().attempts() > 0 && !lead.ended()) {
            facts.add(new Fact(
                    "Remedy",
                    alert.hold().remedyFailed()
                            ? "its action failed"
                            : "tried " + alert.hold().attempts() + "x"));
        }
        String owner = notes.owner();
        if (owner != null) {
            facts.add(new Fact("Owner", owner));
        }
        String runbook = notes.runbook();
        if (runbook != null && !notes.runbookIsLink()) {
            facts.add(new Fact("Runbook", runbook));
        }
        return facts;
    }

    /** Whether the latest evaluation could not tell if it still holds. */
    private boolean isOld(Alert about) {
        Run run = context.run(about.monitor());
        return about.last().unknownSince() != null || (run != null && !run.at().equals(run.judgedAt()));
    }

    private List<Link> links() {
        List<Link> links = new ArrayList<>();
        String runbook = notes.runbook();
        if (runbook != null && notes.runbookIsLink()) {
            links.add(new Link("Runbook", runbook));
        }
        Config.Web web = context.config().web().value();
        if (web != null && web.url() != null) {
            String page = web.url() + "/monitors/" + Words.inUrl(alert.monitor().name());
            links.add(new Link("Open in Belfry", mentions.size() == 1 ? page + "/alerts/" + alert.id() : page));
        }
        return links;
    }

    private List<Notification.Table> tables() {
        String of = mentions.size() == 1 ? "" : " [" + alert.fullKey() + "]";
        return alert.last().evidence().tables().stream()
                .map(table -> new Notification.Table(table.title() + of, table.columns(), table.rows()))
                .toList();
    }

    private static Notification.Item item(Mention mention) {
        Alert alert = mention.alert();
        return new Notification.Item(
                alert.fullKey().asMap(), mention.ended() ? null : alert.last().value(), mention.words());
    }
}
