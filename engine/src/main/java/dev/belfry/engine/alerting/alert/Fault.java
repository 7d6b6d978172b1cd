package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Who;
import dev.belfry.rules.model.Wording;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Belfry's own alerts. They go through the same machine as any monitor's, so they keep the same promises. */
public enum Fault {
    SOURCE_DOWN("source-down", Severity.CRITICAL, "the source answers again"),
    /** The one that goes to a monitor's own recipients. */
    MONITOR_BROKEN("monitor-broken", Severity.CRITICAL, "no monitor of this table that you hear from is broken now"),
    CONFIG_REFUSED("config-refused", Severity.WARNING, "the configuration is in force"),
    RULE_FILE_BROKEN("rule-file-broken", Severity.WARNING, "the rule file loads again"),
    BUDGET_SPENT("budget-spent", Severity.WARNING, "a new day has begun, or the budget was raised"),
    FOR_EACH_BROKEN("for-each-broken", Severity.WARNING, "the for_each rows are good again"),
    LINEAGE_BROKEN("lineage-broken", Severity.WARNING, "the lineage can be read again"),
    DESTINATION_FAILING(
            "destination-failing", Severity.CRITICAL, "its waiting notifications have been delivered or dismissed"),

    REPLIES_UNHEARD("acknowledgements-unheard", Severity.WARNING, "no acknowledgement goes unheard there now"),
    NEED_UNMET("need-unmet", Severity.WARNING, "no monitor lacks it now"),
    LINES_LEFT_OUT("lines-left-out", Severity.WARNING, "no further line has been left out"),
    PROMISE_BROKEN("append-only-broken", Severity.WARNING, "no older row has changed since");

    /** The part of a fault's key that makes it one team's. */
    public static final String TEAM = "team";

    private static final String PREFIX = "belfry:";
    private static final String RECIPIENT = "recipient";

    private final String monitorName;
    private final Severity severity;
    private final String whenOver;

    Fault(String name, Severity severity, String whenOver) {
        this.monitorName = PREFIX + name;
        this.severity = severity;
        this.whenOver = whenOver;
    }

    /**
     * What is wrong under one key.
     *
     * @param causes the separate things that are wrong. A further one is news, even after an acknowledgement
     */
    public record Finding(String message, List<String> causes) {
        public static Finding of(String message) {
            return new Finding(message, List.of());
        }

        public static Finding of(Alert alert) {
            Evidence evidence = alert.last().evidence();
            return new Finding(evidence.message(), Causes.fromTables(evidence.tables()));
        }
    }

    public static boolean isFault(String monitorName) {
        return monitorName.startsWith(PREFIX);
    }

    public String monitorName() {
        return monitorName;
    }

    public String whenOver() {
        return whenOver;
    }

    public Verdict verdict(Key key, Finding finding) {
        return verdict(key, severity, finding);
    }

    public static Verdict verdict(Key key, Severity severity, Finding finding) {
        Evidence evidence = new Evidence(
                finding.message(), "", "", Evidence.Band.NONE, null, null, Causes.asTables(finding.causes()));
        return new Verdict(key, Verdict.Status.BREACH, severity, null, () -> evidence);
    }

    /** @param source empty for a fault that is no source's */
    public MonitorId on(String source) {
        return new MonitorId(monitorName, source, Key.EMPTY);
    }

    /** Makes the fault with this key a team's. For null it stays the operators'. */
    public static Key of(@Nullable String team, Key key) {
        return team == null ? key : Key.of(TEAM, team).with(key);
    }

    public static MonitorId brokenFor(Recipient recipient, Monitor monitor) {
        return new MonitorId(
                MONITOR_BROKEN.monitorName,
                monitor.source(),
                of(monitor.origin().team(), Key.of(RECIPIENT, recipient.toString())));
    }

    public static Optional<Recipient> recipientOf(MonitorId id) {
        return Optional.ofNullable(id.instance().asMap().get(RECIPIENT)).map(Recipient::parse);
    }

    public static @Nullable Policy policy(MonitorId id, Config config) {
        for (Fault fault : values()) {
            if (fault.monitorName.equals(id.name())) {
                List<Recipient> who = recipientOf(id).map(List::of).orElseGet(() -> fault.hearers(id, config));
                return new Policy(Who.always(who), Lifecycle.DEFAULT, Wording.NONE, fault.severity);
            }
        }
        return null;
    }

    /** A team hears of its own faults. The operators hear of the others, and of those of a team that names nobody. */
    private List<Recipient> hearers(MonitorId id, Config config) {
        return Optional.ofNullable(id.instance().asMap().get(TEAM))
                .map(config.teams()::get)
                .map(Team::who)
                .map(who -> who.at(severity))
                .filter(who -> !who.isEmpty())
                .orElse(config.operators());
    }
}
