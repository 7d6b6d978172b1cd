package dev.belfry.rules.read;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.java.JavaPredicates;
import dev.belfry.rules.model.Disabled;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Origin;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Who;
import dev.belfry.rules.read.rule.ForEach;
import dev.belfry.rules.read.rule.LifecycleReader;
import dev.belfry.rules.read.rule.MonitorKeys;
import dev.belfry.rules.read.rule.MonitorReader;
import dev.belfry.rules.read.rule.ReportReader;
import dev.belfry.rules.read.rule.TeamRights;
import dev.belfry.rules.read.rule.Timing;
import dev.belfry.rules.read.template.Overlay;
import dev.belfry.rules.read.template.Template;
import dev.belfry.rules.read.template.Templates;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.read.which.SourceChoice;
import dev.belfry.rules.read.which.TableChoice;
import dev.belfry.rules.time.Schedule;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Node.Mapping;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the rules of one file, each on its own. */
final class RuleCompiler {
    static final int MAX_MONITORS = 100_000;
    private static final String TOO_MANY =
            "there are more than 100,000 monitors, counting each source; use \"by\" to watch many keys with one";

    private final Config config;
    private final Timing timing;
    private final JavaPredicates java;
    private final MonitorReader monitors;
    private final TeamRights rights;

    RuleCompiler(Config config, JavaPredicates java, Timing timing) {
        this.config = config;
        this.timing = timing;
        this.rights = new TeamRights(config.author(), timing);
        this.java = java;
        this.monitors = new MonitorReader(config, timing);
    }

    /** @param total counts the monitors of all files. The rule that takes it past the limit is the last that is read */
    List<CompiledRule> compile(RuleFile file, Templates templates, AtomicInteger total) {
        if (total.get() > MAX_MONITORS) {
            CompiledRule refused = new CompiledRule(config.author());
            refused.problems.add(Place.startOf(file.path).error(TOO_MANY));
            return List.of(refused);
        }
        RuleFile.Sections sections = file.takeSections();
        List<CompiledRule> rules = new ArrayList<>();
        for (Mapping own : sections.monitors()) {
            Origin origin = sections.originOf(own, config.author());
            CompiledRule rule =
                    rule(own, made -> monitor(made, fill(made, own, sections.defaults(), templates), origin));
            rules.add(rule);
            int count = rule.monitors.size() + rule.families.size();
            if (count > 0 && total.addAndGet(count) > MAX_MONITORS) {
                rule.problems.add(own.at().error(TOO_MANY));
                break;
            }
        }
        sections.reports()
                .forEach(own ->
                        rules.add(rule(own, rule -> report(rule, own, sections.originOf(own, config.author())))));
        return rules;
    }

    private CompiledRule rule(Mapping own, Consumer<CompiledRule> read) {
        CompiledRule rule = new CompiledRule(config.author());
        if (own.get(MonitorKeys.NAME.name()) instanceof Node.Scalar name) {
            rule.name = new Located<>(name.text(), name.at());
        }
        new ReadContext(rule.problems).check(own.at(), () -> read.accept(rule));
        return rule;
    }

    private static Overlay.Filled fill(CompiledRule rule, Mapping own, Mapping defaults, Templates templates) {
        ReadContext context = new ReadContext(rule.problems);
        Mapping keys = Overlay.onDefaults(own, defaults);
        Node with = keys.get(MonitorKeys.WITH.name());
        if (!(keys.get(MonitorKeys.USE.name()) instanceof Node.Scalar use)) {
            if (own.get(MonitorKeys.WITH.name()) != null && with != null) {
                context.error(with.at(), "\"with\" fills the params of a template; add \"use\"");
            }
            return new Overlay.Filled(keys, Map.of());
        }
        rule.template = use.text();
        Template template = ReadContext.need(context.attempt(use.at(), () -> templates.get(use.text())));
        Overlay.Filled filled = template.fill(with, use.at(), context);
        return new Overlay.Filled(
                Overlay.onDefaults(Overlay.onTemplate(own, filled.keys()), defaults), filled.params());
    }

    private void monitor(CompiledRule rule, Overlay.Filled written, Origin origin) {
        Overlay.Filled filled = withTeamsWho(written);
        boolean isFamily = filled.keys().get(MonitorKeys.FOR_EACH.name()) != null;
        Scope scope = new Scope(filled.params(), isFamily ? null : Map.of());
        Fields keys = MonitorKeys.MONITOR.read(filled.keys(), new ReadContext(rule.problems, scope));
        rule.dependsOn.addAll(keys.validOr(LifecycleReader.DEPENDS_ON, List.of()));
        Fields what = keys.ifValid(MonitorKeys.WHAT);
        rule.hasSlo = what != null && what.has(Slo.SLO);
        Stream.of(MonitorKeys.WHICH, MonitorKeys.WHAT, MonitorKeys.WHO)
                .forEach(field -> keys.context().check(keys.at(), () -> keys.need(field)));

        Fields which = keys.need(MonitorKeys.WHICH);
        boolean rowsNameSources =
                isFamily && which.has(SourceChoice.SOURCE) && which.ifValid(SourceChoice.SOURCE) == null;
        rule.sources.addAll(rowsNameSources ? config.readableSources() : sources(which));
        boolean perTable = which.has(TableChoice.TABLES) && !MonitorReader.watches(keys);
        if (perTable && isFamily) {
            throw which.fail(TableChoice.TABLES, "\"tables\" and \"for_each\" both make instances; keep one");
        }
        for (SourceConfig source : rule.sources) {
            if (perTable) {
                perTable(rule, filled, TableChoice.globs(which), keys.need(MonitorKeys.NAME), origin, source);
            } else if (isFamily) {
                family(rule, filled, keys, origin, source, !rowsNameSources);
            } else {
                Optional.ofNullable(monitors.read(
                                new MonitorReader.Draft(keys, scope, origin, List.of(), rule.java::add),
                                source,
                                Key.EMPTY))
                        .ifPresent(rule.monitors::add);
            }
        }
        rule.noteKeyNames(rule.monitors);
        if (!keys.validOr(MonitorKeys.ENABLED, true)) {
            rule.monitors.clear();
            rule.families.clear();
            rule.disabled = rule.name == null ? null : new Disabled(rule.name.value(), origin);
        }
    }

    /** The team's {@code who} is read as if the monitor had it, and so passes the same checks. */
    private Overlay.Filled withTeamsWho(Overlay.Filled filled) {
        Who who = config.author() == null ? null : config.author().who();
        if (who == null || filled.keys().get(MonitorKeys.WHO.name()) != null) {
            return filled;
        }
        Place at = filled.keys().at();
        Function<Object, Node.Scalar> text = value -> new Node.Scalar(at, value.toString(), false);
        List<Node.Entry> bySeverity = new TreeMap<>(who.bySeverity())
                .entrySet().stream()
                        .map(each -> new Node.Entry(
                                text.apply(each.getKey()),
                                new Node.Sequence(
                                        at,
                                        each.getValue().stream().<Node>map(text).toList())))
                        .toList();
        var entry =
                new Node.Entry(text.apply(MonitorKeys.WHO.name()), filled.keys().with(bySeverity));
        return new Overlay.Filled(
                Overlay.onDefaults(filled.keys(), filled.keys().with(List.of(entry))), filled.params());
    }

    /**
     * If the sources have a mistake, any unrestricted source is used instead, so that the monitor's other mistakes are
     * found too.
     */
    private List<SourceConfig> sources(Fields which) {
        List<SourceConfig> named = which.context().attempt(which.at(), () -> SourceChoice.sources(which, config));
        return named != null
                ? named
                : config.readableSources().stream()
                        .filter(source -> source.allowedDestinations().contains("*"))
                        .limit(1)
                        .toList();
    }

    private void family(
            CompiledRule rule,
            Overlay.Filled filled,
            Fields keys,
            Origin origin,
            SourceConfig source,
            boolean sourceIsFixed) {
        Scope withoutRow = new Scope(filled.params(), Map.of());
        Fields written = ReadContext.need(
                ForEach.SHAPE.type().read(keys.need(MonitorKeys.FOR_EACH), new ReadContext(rule.problems)));
        ForEach forEach = ForEach.read(written, sourceIsFixed ? source : null, config, withoutRow);
        RowExpander expander =
                new RowExpander(keys.need(MonitorKeys.NAME), source, filled, origin, forEach, monitors, java);
        if (sourceIsFixed) {
            monitors.read(expander.draft(keys, new Scope(filled.params(), null), rule.java::add), source, Key.EMPTY);
        }
        if (forEach.rows() instanceof Family.Listed listed && rule.isSound()) {
            tryRows(rule, expander, listed, written.at());
        }
        Schedule schedule = keys.context().attempt(keys.at(), () -> timing.ofMonitor(keys));
        if (schedule != null) {
            rights.allows(schedule, keys);
        }
        rule.families.add(new Family(
                expander.name(),
                source.name(),
                origin,
                Objects.requireNonNullElse(schedule, new Schedule.Every(Timing.USUAL_INTERVAL)),
                forEach.rows(),
                expander));
    }

    /** The instance for a made-up table shows the monitor's mistakes, and which columns it names. */
    private void perTable(
            CompiledRule rule,
            Overlay.Filled filled,
            TableGlobs globs,
            String name,
            Origin origin,
            SourceConfig source) {
        List<Map<String, @Nullable String>> sample = List.of(Collections.singletonMap(TableId.KEY, "any.table"));
        ForEach forEach = new ForEach(new Family.Listed(sample), List.of(TableId.KEY));
        RowExpander expander = new RowExpander(name, source, filled, origin, forEach, monitors, java);
        for (Monitor monitor :
                expander.expand(sample, rule.problems, rule.java::add).monitors()) {
            Family.Tables rows = TableChoice.rows(globs, monitor, source.syntax());
            rule.families.add(new Family(name, source.name(), origin, monitor.schedule(), rows, expander));
        }
    }

    /** A bad row fails only its own instance. If every row is bad, the mistake is the monitor's. */
    private static void tryRows(CompiledRule rule, RowExpander expander, Family.Listed listed, Place at) {
        List<Problem> found = new ArrayList<>();
        Family.Instances instances = expander.expand(listed.rows(), found, code -> {});
        rule.noteKeyNames(instances.monitors());
        boolean allBad = instances.monitors().isEmpty() && !instances.badRows().isEmpty();
        found.stream().filter(problem -> allBad || !problem.isError()).forEach(rule.problems::add);
        if (!allBad) {
            instances
                    .badRows()
                    .forEach(row -> rule.problems.add(
                            at.warning("the row " + row.id().instance() + " will fail: " + row.cause())));
        }
    }

    private void report(CompiledRule rule, Mapping own, Origin origin) {
        rule.isReport = true;
        Fields keys = ReportReader.SHAPE.read(own, new ReadContext(rule.problems, Scope.NONE));
        Report report = new ReportReader(config, timing).read(keys, origin);
        rights.check(report, keys);
        rule.reportsOn = keys.attempt(ReportReader.SLO, name -> new Located<>(name, keys.at(ReportReader.SLO)));
        rule.report = keys.or(MonitorKeys.ENABLED, true) ? report : null;
    }
}
