package dev.belfry.engine.alerting.daemon.control;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.daemon.rules.ActiveRules;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.model.Disabled;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.text.Globs;
import dev.belfry.rules.yaml.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one caller may see of the rules in force. To that caller, nothing else exists. */
public final class Visibility {
    private final Caller caller;
    private final Config config;
    private final ActiveRules rules;
    private final AlertState alertState;

    public Visibility(Caller caller, Config config, ActiveRules rules, AlertState alertState) {
        this.caller = caller;
        this.config = config;
        this.rules = rules;
        this.alertState = alertState;
    }

    public Caller caller() {
        return caller;
    }

    public MonitorIndex monitors() {
        return caller.seesAll() ? rules.monitorIndex() : rules.monitorIndex().ofTeams(caller.teams());
    }

    public List<Family> families() {
        return rules.rules().families().stream()
                .filter(family -> caller.sees(family.origin().team()))
                .toList();
    }

    public List<Disabled> disabled() {
        return rules.rules().disabled().stream()
                .filter(monitor -> caller.sees(monitor.origin().team()))
                .toList();
    }

    public List<Report> reports() {
        return rules.rules().reports().stream()
                .filter(report -> caller.sees(report.origin().team()))
                .toList();
    }

    public Map<MonitorId, String> badRows() {
        Map<MonitorId, String> own = new LinkedHashMap<>(rules.badRows());
        own.keySet().removeIf(id -> !sees(id.name(), id.source(), id.instance()));
        return own;
    }

    public List<Team> teams() {
        return config.teams().values().stream()
                .filter(team -> caller.sees(team.name()))
                .toList();
    }

    public List<String> sources() {
        return config.sources().keySet().stream().filter(this::seesSource).toList();
    }

    public List<SourceConfig> readableSources() {
        return config.readableSources().stream()
                .filter(source -> seesSource(source.name()))
                .toList();
    }

    public List<String> destinations() {
        return config.destinations().keySet().stream()
                .filter(name -> caller.seesAll() || teams().stream().anyMatch(team -> team.mayUse(name)))
                .toList();
    }

    public boolean seesSource(String source) {
        return caller.seesAll() || teams().stream().anyMatch(team -> team.mayRead(source));
    }

    /** Whichever team's alerts they have. Only that a table is in trouble is no secret. */
    public Set<Graph.Node> troubledTables(String source) {
        return alertState
                .openAlerts()
                .filter(alert -> alert.isTrouble() && alert.monitor().source().equals(source))
                .flatMap(alert -> rules.monitorIndex().tableOf(alert).stream())
                .collect(Collectors.toSet());
    }

    /** @param file in the rules folder */
    public boolean seesFile(String file) {
        return caller.sees(config.ownerOf(file));
    }

    /**
     * Whether the caller may see an alert, or its history. The source counts too, since a monitor may have the name
     * of one that another team had before.
     *
     * @param source empty for one of Belfry's own alerts that is no source's
     */
    public boolean sees(String monitor, String source, Key fullKey) {
        if (caller.seesAll()) {
            return true;
        }
        String owner = teamOf(monitor, fullKey);
        Team team = owner != null && caller.sees(owner) ? config.teams().get(owner) : null;
        return team != null && (source.isEmpty() || team.mayRead(source));
    }

    public boolean sees(Alert alert) {
        return caller.seesAll() || sees(alert.monitor().name(), alert.monitor().source(), alert.fullKey());
    }

    /** Whether any alert under this name could be the caller's. */
    public boolean seesName(String monitor) {
        return caller.seesAll() || Fault.isFault(monitor) || caller.sees(teamOf(monitor, Key.EMPTY));
    }

    /** Another team's silence is never seen. The operator's is, if it can mute one of the caller's monitors. */
    public boolean sees(Silence silence) {
        Selector selector = silence.selector();
        if (caller.seesAll()) {
            return true;
        }
        Set<String> owners = selector.teams();
        return owners == null ? !teamsUnder(selector).isEmpty() : !Collections.disjoint(owners, caller.teams());
    }

    /** Whether the silence can mute nothing but the caller's own alerts. */
    boolean owns(Silence silence) {
        Set<String> owners = silence.selector().teams();
        return owners == null
                ? caller.sees(
                        teamOf(silence.selector().monitor(), silence.selector().key()))
                : caller.seesAll() || caller.teams().containsAll(owners);
    }

    /** The selector, kept to the caller's own alerts, whatever it says. */
    public Selector narrowed(Selector selector) {
        if (caller.seesAll()) {
            return selector;
        }
        Set<String> owners = teamsUnder(selector);
        return selector.within(owners.isEmpty() ? caller.teams() : owners);
    }

    /** The teams that own a monitor which the selector could match, of those that the caller sees. */
    Set<String> teamsUnder(Selector selector) {
        MonitorIndex monitors = monitors();
        return (selector.monitor().contains("*") ? monitors.all() : monitors.named(selector.monitor()))
                .stream()
                        .filter(monitor -> selector.matches(
                                monitor.id(), selector.key().with(monitor.id().instance()), monitors))
                        .flatMap(monitor -> Stream.ofNullable(monitor.origin().team()))
                        .collect(Collectors.toCollection(TreeSet::new));
    }

    public Outbox ownPartOf(Outbox outbox) {
        return caller.seesAll() ? outbox : outbox.ofTeams(caller.teams());
    }

    /**
     * A typo must not pass for a silence.
     *
     * @throws Refusal unless the name or glob matches a monitor that the caller sees
     */
    public void requireKnown(String monitor) {
        List<String> known = new ArrayList<>(monitors().names());
        alertState.alertsByMonitor().committed().keySet().stream()
                .filter(this::seesName)
                .forEach(known::add);
        families().forEach(family -> known.add(family.name()));
        Stream.of(Fault.values()).forEach(fault -> known.add(fault.monitorName()));
        if (known.stream().noneMatch(name -> Globs.matches(monitor, name))) {
            throw Refusal.notFound(Spelling.unknown("monitor", monitor, new TreeSet<>(known)));
        }
    }

    /** Null for the operator. */
    @Nullable
    String teamOf(String monitor, Key fullKey) {
        return Fault.isFault(monitor) ? rules.monitorIndex().teamOf(monitor, fullKey) : rules.teamOf(monitor);
    }
}
