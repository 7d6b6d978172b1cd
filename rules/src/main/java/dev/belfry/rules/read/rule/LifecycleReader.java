package dev.belfry.rules.read.rule;

import static dev.belfry.rules.yaml.Types.DURATION;
import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.integer;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.config.Action;
import dev.belfry.rules.model.Lifecycle;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.read.config.Audience;
import dev.belfry.rules.text.Variables;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Spelling;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the keys that say when a breach becomes a page, and when the page ends. */
public final class LifecycleReader {
    private static final Shape ESCALATION = new Shape();
    private static final Field<Duration> AFTER =
            ESCALATION.required("after", SPAN, "how long to wait for an acknowledgement");
    private static final Field<List<Located<Recipient>>> WHO = ESCALATION.required(
            "who",
            Audience.RECIPIENTS.where(who -> !who.isEmpty(), "name at least one destination"),
            "who is told then");

    private static final Shape REMEDY = new Shape();
    private static final Field<String> RUN = REMEDY.required("run", TEXT, "one of the operator's actions");
    private static final Field<Duration> WAIT =
            REMEDY.optional("wait", SPAN, "how long each attempt has to work; default 10m");
    private static final Field<Integer> MAX =
            REMEDY.optional("max", integer(1, 100), "attempts for one incident; default 1");

    static final Shape SHAPE = new Shape();
    private static final Field<Duration> FOR =
            SHAPE.optional("for", DURATION, "how long a breach must last before it alerts; default 0");
    private static final Field<Duration> KEEP_FIRING_FOR =
            SHAPE.optional("keep_firing_for", DURATION, "how long a breach must be gone before it resolves; default 0");
    private static final Field<Optional<Duration>> REPEAT = SHAPE.optional(
            "repeat", SPAN.orWord("never"), "how often to remind while not acknowledged, or never; default 24h");
    static final Field<Fields> ESCALATE =
            SHAPE.optional("escalate", ESCALATION.type(), "who else is told if nobody acknowledges");
    private static final Field<Lifecycle.Until> UNTIL =
            SHAPE.optional("until", keyword(Lifecycle.Until.class), "what closes an alert; default recovered");
    private static final Field<Lifecycle.Group> GROUP =
            SHAPE.optional("group", keyword(Lifecycle.Group.class), "whether keys share a notification; default auto");
    public static final Field<List<DependencyReader.Written>> DEPENDS_ON =
            SHAPE.optional("depends_on", DependencyReader.TYPE.list(), "monitors whose alerts mute this one's");
    static final Field<Fields> THEN = SHAPE.optional("then", REMEDY.type(), "a remedy to try before paging");

    private LifecycleReader() {}

    /** @param keyNames null if they are not known yet */
    static Lifecycle read(
            Fields monitor, Audience audience, Map<String, Action> actions, @Nullable List<String> keyNames) {
        Lifecycle usual = Lifecycle.DEFAULT;
        Lifecycle.Escalation escalation = monitor.attempt(ESCALATE, escalate -> {
            List<Recipient> who = audience.check(escalate.need(WHO), monitor.context());
            return new Lifecycle.Escalation(escalate.need(AFTER), who);
        });
        Lifecycle.Remedy remedy = monitor.attempt(
                THEN,
                then -> then.attempt(RUN, name -> {
                    requireVariables(name, Spelling.lookUp("action", name, actions), keyNames);
                    return new Lifecycle.Remedy(name, then.or(WAIT, Duration.ofMinutes(10)), then.or(MAX, 1));
                }));
        return new Lifecycle(
                monitor.or(FOR, usual.pendingFor()),
                monitor.or(KEEP_FIRING_FOR, usual.keepFiringFor()),
                monitor.or(REPEAT, Optional.ofNullable(usual.repeat())).orElse(null),
                escalation,
                monitor.or(UNTIL, usual.until()),
                monitor.or(GROUP, usual.group()),
                monitor.or(DEPENDS_ON, List.of()).stream()
                        .map(written -> ReadContext.need(written.dependency()))
                        .toList(),
                remedy);
    }

    private static void requireVariables(String name, Action action, @Nullable List<String> keyNames) {
        if (action instanceof Action.Sql sql && keyNames != null) {
            for (Variables.Use use : Variables.in(sql.sql())) {
                if (keyNames.stream().noneMatch(use.name()::equalsIgnoreCase)) {
                    throw new IllegalArgumentException(
                            name + " needs " + use.typed() + " from the alert's key; add " + use.name() + " to \"by\"");
                }
            }
        }
    }
}
