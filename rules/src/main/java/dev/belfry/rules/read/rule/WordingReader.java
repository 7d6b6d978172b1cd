package dev.belfry.rules.read.rule;

import static dev.belfry.rules.yaml.Types.RAW;

import dev.belfry.rules.criteria.What;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Wording;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.read.which.WhichReader;
import dev.belfry.rules.text.Variables;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Shape;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the keys that say what a notification holds. */
public final class WordingReader {
    private static final List<String> ALWAYS_KNOWN = List.of("value", "limit");

    static final Shape SHAPE = new Shape();
    private static final Field<Node.Scalar> SUMMARY = SHAPE.optional(
            "summary", RAW, "the first line of a notification; may use ${value}, ${limit} and key names");
    public static final Field<Node.Scalar> DESCRIPTION =
            SHAPE.optional("description", RAW, "what this means, and what to do");
    private static final Field<Node.Scalar> RUNBOOK = SHAPE.optional("runbook", RAW, "a link to instructions");
    private static final Field<Node.Scalar> OWNER = SHAPE.optional("owner", RAW, "who looks after it");
    public static final Field<Map<String, Node.Scalar>> LABELS =
            SHAPE.optional("labels", RAW.byName(), "names and values, for notifications and silences");
    public static final Field<List<WhichReader.Column>> SHOW =
            SHAPE.optional("show", WhichReader.COLUMNS, "the columns of sample rows to include");

    private static final Field<List<WhichReader.Column>> EXPLAIN = SHAPE.add(What.EXPLAIN);

    private final Fields monitor;
    private final Scope scope;
    private final @Nullable List<String> keyNames;

    /** @param keyNames null if they are not known yet */
    WordingReader(Fields monitor, Scope scope, @Nullable List<String> keyNames) {
        this.monitor = monitor;
        this.scope = scope;
        this.keyNames = keyNames;
    }

    /** @param what null if it has a mistake */
    Wording read(WhichReader which, @Nullable Criterion what) {
        Map<String, String> labels = new LinkedHashMap<>();
        monitor.validOr(LABELS, Map.of()).forEach((name, text) -> labels.put(name, words(text)));
        return new Wording(
                monitor.attempt(SUMMARY, this::words),
                monitor.attempt(DESCRIPTION, this::words),
                monitor.attempt(RUNBOOK, this::words),
                monitor.attempt(OWNER, this::words),
                labels.isEmpty() ? Map.of() : Collections.unmodifiableMap(labels),
                which.columns(monitor.or(SHOW, List.of())),
                explain(which, what));
    }

    /** It may stand in {@code what} or beside it. */
    private List<Named> explain(WhichReader which, @Nullable Criterion what) {
        Fields criterion = monitor.ifValid(MonitorKeys.WHAT);
        Fields holder = criterion != null && criterion.has(EXPLAIN) ? criterion : monitor;
        if (what == null || !holder.has(EXPLAIN)) {
            return List.of();
        }
        if (!what.explainable() || (what.per() != null && !which.hasTime())) {
            monitor.context()
                    .warn(
                            holder.at(EXPLAIN),
                            "\"explain\" has no effect here; it needs a measure, or a baseline or anomaly with \"time\"");
            return List.of();
        }
        return which.columns(holder.need(EXPLAIN));
    }

    private String words(Node.Scalar typed) {
        String text = scope.words(typed.text()).strip();
        for (Variables.Use use : Variables.in(text)) {
            if (keyNames != null
                    && Stream.concat(ALWAYS_KNOWN.stream(), keyNames.stream())
                            .noneMatch(use.name()::equalsIgnoreCase)) {
                monitor.context()
                        .warn(
                                typed.at(),
                                use.typed()
                                        + " will be shown as typed; text may use ${value}, ${limit} and the names of \"by\"");
            }
        }
        return text;
    }
}
