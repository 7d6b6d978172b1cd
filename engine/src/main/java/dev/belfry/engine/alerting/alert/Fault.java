package dev.belfry.engine.alerting.alert;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Lifecycle;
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
    MONITOR_BROKEN("monitor-broken", Severity.CRITICAL, "the monitors can be evaluated again"),
    CONFIG_REFUSED("config-refused", Severity.WARNING, "the configuration is in force"),
    RULE_FILE_BROKEN("rule-file-broken", Severity.WARNING, "the rule file loads again"),
    FOR_EACH_BROKEN("for-each-broken", Severity.WARNING, "the for_each rows are good again"),
    DESTINATION_FAILING("destination-failing", Severity.CRITICAL, "the destination takes notifications again"),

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

    public static boolean isFault(String monitorName) {
        return monitorName.startsWith(PREFIX);
    }

    public String monitorName() {
        return monitorName;
    }

    String whenOver() {
        return whenOver;
    }

    Verdict verdict(Key key, String message) {
        return verdict(key, severity, message);
    }

    static Verdict verdict(Key key, Severity severity, String message) {
        return new Verdict(key, Verdict.Status.BREACH, severity, null, () -> Evidence.of(message));
    }

    /** @param source empty for a fault that is no source's */
    MonitorId on(String source) {
        return new MonitorId(monitorName, source, Key.EMPTY);
    }

    static MonitorId brokenFor(Recipient recipient, String source) {
        return new MonitorId(MONITOR_BROKEN.monitorName, source, Key.of(RECIPIENT, recipient.toString()));
    }

    static Optional<Recipient> recipientOf(MonitorId id) {
        return Optional.ofNullable(id.instance().asMap().get(RECIPIENT)).map(Recipient::parse);
    }

    static @Nullable Policy policy(MonitorId id, List<Recipient> operators) {
        for (Fault fault : values()) {
            if (fault.monitorName.equals(id.name())) {
                List<Recipient> who = recipientOf(id).map(List::of).orElse(operators);
                return new Policy(Who.always(who), Lifecycle.DEFAULT, Wording.NONE);
            }
        }
        return null;
    }
}
