package dev.belfry.rules.read;

import dev.belfry.rules.config.Team;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.read.rule.MonitorKeys;
import dev.belfry.rules.read.rule.ReportReader;
import dev.belfry.rules.read.template.Template;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.yaml.Document;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Node.Mapping;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import dev.belfry.rules.yaml.Types;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of one rule file, taken apart into its sections. */
final class RuleFile {
    private static final Shape SHAPE = new Shape();
    private static final Field<List<Node>> MONITORS =
            SHAPE.optional("monitors", section(MonitorKeys.MONITOR), "which table, what criteria and who to notify");
    private static final Field<List<Node>> REPORTS =
            SHAPE.optional("reports", section(ReportReader.SHAPE), "tables that are sent on a schedule");
    private static final Field<List<Node>> TEMPLATES = SHAPE.optional(
            "templates", section(MonitorKeys.TEMPLATE), "named monitors with params, which any file may use");
    private static final Field<Node> DEFAULTS =
            SHAPE.optional("defaults", MonitorKeys.DEFAULTS.type().later(), "keys for every monitor of this file");

    static final Type<Fields> TYPE = SHAPE.type();

    private static final Pattern MAY_HAVE_TEMPLATES = Pattern.compile("templates", Pattern.CASE_INSENSITIVE);

    /** The file as YAML, which takes several times the memory of its monitors. */
    record Sections(Document document, List<Mapping> monitors, List<Mapping> reports, Mapping defaults) {
        Origin originOf(Mapping rule, @Nullable Team team) {
            return new Origin(
                    rule.at().file(), rule.at().line(), document.textOf(rule), team == null ? null : team.name());
        }
    }

    final String path;
    final String text;
    final Set<Problem> problems = new LinkedHashSet<>();
    List<Template> templates = List.of();
    private @Nullable Sections parsed;

    /** Templates are needed before any file can be compiled. A file without them is parsed only when its turn comes. */
    RuleFile(String path, String text) {
        this.path = path;
        this.text = text;
        parsed = MAY_HAVE_TEMPLATES.matcher(text).find() ? parse() : null;
    }

    /** The file does not keep them, so that a large folder is never in memory as YAML all at once. */
    Sections takeSections() {
        Sections sections = parsed == null ? parse() : parsed;
        parsed = null;
        return sections;
    }

    Set<String> names() {
        Sections sections = takeSections();
        return Stream.concat(sections.monitors.stream(), sections.reports.stream())
                .flatMap(rule -> rule.get(MonitorKeys.NAME.name()) instanceof Node.Scalar name
                        ? Stream.of(name.text())
                        : Stream.empty())
                .collect(Collectors.toSet());
    }

    private Sections parse() {
        ReadContext context = new ReadContext(problems);
        Mapping empty = new Mapping(Place.startOf(path), List.of(), 1);
        Document document = new Document(path, text, context);
        Node root = Objects.requireNonNullElse(document.root(), empty);
        Fields file = SHAPE.read(Objects.requireNonNullElse(Types.MAPPING.read(root, context), empty), context);
        Mapping defaults =
                Objects.requireNonNullElse(file.attempt(DEFAULTS, node -> Types.MAPPING.read(node, context)), empty);
        MonitorKeys.DEFAULTS.read(defaults, context.resolving(Scope.UNKNOWN));
        templates = maps(file, TEMPLATES).stream()
                .flatMap(template ->
                        Stream.ofNullable(context.attempt(template.at(), () -> Template.read(template, context))))
                .toList();
        return new Sections(document, maps(file, MONITORS), maps(file, REPORTS), defaults);
    }

    private static Type<List<Node>> section(Shape entry) {
        return entry.type().later().list().atMost(RuleCompiler.MAX_MONITORS);
    }

    private static List<Mapping> maps(Fields file, Field<List<Node>> section) {
        return file.validOr(section, List.of()).stream()
                .flatMap(node -> Stream.ofNullable(Types.MAPPING.read(node, file.context())))
                .toList();
    }
}
