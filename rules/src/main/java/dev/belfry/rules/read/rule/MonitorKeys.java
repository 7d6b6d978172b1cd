package dev.belfry.rules.read.rule;

import static dev.belfry.rules.yaml.Types.ANY;
import static dev.belfry.rules.yaml.Types.BOOLEAN;
import static dev.belfry.rules.yaml.Types.RAW;
import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.criteria.Kinds;
import dev.belfry.rules.criteria.What;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.read.config.Audience;
import dev.belfry.rules.read.which.WhichReader;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.PerSeverity;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Types;
import java.util.List;
import java.util.Map;

/** The keys of a monitor, of {@code defaults} and of a template. */
public final class MonitorKeys {

    private static final Shape BODY = new Shape(Timing.SHAPE, LifecycleReader.SHAPE, WordingReader.SHAPE);
    public static final Field<Fields> WHICH = BODY.optional("which", WhichReader.SHAPE.type(), "the rows to look at");
    public static final Field<Fields> WHAT = BODY.optional("what", Kinds.SHAPE.type(), "what is wrong with them");
    public static final Field<PerSeverity<List<Located<Recipient>>>> WHO = BODY.optional(
            "who", PerSeverity.of(Audience.RECIPIENTS), "the destinations to tell, or a list for each severity");
    static final Field<Severity> SEVERITY =
            BODY.optional("severity", keyword(Severity.class), "for a single limit; default critical");
    static final Field<Monitor.NoData> NO_DATA = BODY.optional(
            "no_data", keyword(Monitor.NoData.class), "what a missing value does; default alert with below, else hold");
    static final Field<String> CALENDAR = BODY.add(What.CALENDAR);
    static final Field<List<Fields>> NEEDS =
            BODY.optional("needs", PrerequisiteReader.TYPE, "the settings and grants without which it sees nothing");
    public static final Field<Boolean> ENABLED = BODY.optional("enabled", BOOLEAN, "false turns it off");
    public static final Field<Node> FOR_EACH = BODY.optional(
            "for_each", ForEach.SHAPE.type().later(), "rows of variables, each of which makes one instance");

    public static final Shape DEFAULTS = new Shape(BODY);
    public static final Field<Node.Scalar> USE =
            DEFAULTS.optional("use", RAW, "the template or built-in pack to start from");
    public static final Field<Map<String, Node>> WITH =
            DEFAULTS.optional("with", ANY.byName(), "values for its params");

    public static final Shape MONITOR = new Shape(DEFAULTS);
    public static final Field<String> NAME = MONITOR.required("name", Types.NAME, "unique across all files");

    public static final Shape TEMPLATE = new Shape(BODY);
    public static final Field<Node> PARAMS = TEMPLATE.optional(
            "params",
            TEXT.list().later().orMap(ANY.byName().later()),
            "names and their defaults; one without a default is required");

    static {
        TEMPLATE.add(NAME);
    }

    private MonitorKeys() {}
}
