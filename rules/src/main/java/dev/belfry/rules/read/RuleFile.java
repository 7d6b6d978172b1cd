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
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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

    final String path;
    final String text;
    final List<Problem> problems = new ArrayList<>();
    final List<Mapping> monitors;
    final List<Mapping> reports;
    final List<Template> templates = new ArrayList<>();
    final Mapping defaults;

    private final Document document;

    RuleFile(String path, String text) {
        this.path = path;
        this.text = text;
        ReadContext context = new ReadContext(problems);
        Mapping empty = new Mapping(Place.startOf(path), List.of(), 1);
        document = new Document(path, text, context);
        Fields file = SHAPE.read(
                Objects.requireNonNullElse(
                        Types.MAPPING.read(Objects.requireNonNullElse(document.root(), empty), context), empty),
                context);
        monitors = maps(file, MONITORS);
        reports = maps(file, REPORTS);
        defaults = Objects.requireNonNullElse(file.attempt(DEFAULTS, node -> Types.MAPPING.read(node, context)), empty);
        MonitorKeys.DEFAULTS.read(defaults, context.resolving(Scope.UNKNOWN));
        for (Mapping template : maps(file, TEMPLATES)) {
            context.check(template.at(), () -> templates.add(Template.read(template, context)));
        }
    }

    Set<String> names() {
        return Stream.concat(monitors.stream(), reports.stream())
                .flatMap(rule -> rule.get(MonitorKeys.NAME.name()) instanceof Node.Scalar name
                        ? Stream.of(name.text())
                        : Stream.empty())
                .collect(Collectors.toSet());
    }

    Origin originOf(Mapping rule, @Nullable Team team) {
        return new Origin(path, rule.at().line(), document.textOf(rule), team == null ? null : team.name());
    }

    private static Type<List<Node>> section(Shape entry) {
        return entry.type()
                .later()
                .list()
                .where(
                        entries -> entries.size() <= CrossChecks.MAX_MONITORS,
                        "this lists more than 100,000, which is the limit");
    }

    private static List<Mapping> maps(Fields file, Field<List<Node>> section) {
        return file.validOr(section, List.of()).stream()
                .flatMap(node -> Stream.ofNullable(Types.MAPPING.read(node, file.context())))
                .toList();
    }
}
