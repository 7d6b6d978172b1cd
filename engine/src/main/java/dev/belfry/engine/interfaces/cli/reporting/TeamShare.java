package dev.belfry.engine.interfaces.cli.reporting;

import dev.belfry.engine.querying.estimate.SourcePlan;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A team's part of the statements that one source gets in a day, and of their time. */
record TeamShare(String team, double statementsPerDay, double secondsPerDay) {

    /** Each statement is divided equally among the monitors in it. */
    static List<TeamShare> of(SourcePlan plan, List<Monitor> monitors, List<Family> families, Duration statementTime) {
        Map<String, String> teams = new HashMap<>();
        monitors.forEach(monitor ->
                teams.compute(monitor.name(), (name, same) -> monitor.origin().team()));
        families.forEach(family ->
                teams.compute(family.name(), (name, same) -> family.origin().team()));
        if (teams.isEmpty()) {
            return List.of();
        }
        List<SourcePlan.PlannedStatement> regular = plan.statements().stream()
                .filter(statement -> statement.perDay() != null)
                .toList();
        Map<String, Long> instances = counts(monitors.stream()
                .filter(monitor -> monitor.source().equals(plan.source()))
                .map(Monitor::name));
        Map<String, Long> statements = counts(regular.stream().flatMap(statement -> statement.monitors().stream()));
        // A plan lists names, and the instances of one name are spread over its statements.
        ToDoubleFunction<String> weight =
                name -> Math.max(1, (double) instances.getOrDefault(name, 1L) / statements.getOrDefault(name, 1L));
        Map<String, Double> shares = new TreeMap<>();
        for (SourcePlan.PlannedStatement statement : regular) {
            double each = Objects.requireNonNull(statement.perDay()).doubleValue()
                    / statement.monitors().stream().mapToDouble(weight).sum();
            statement.monitors().stream()
                    .filter(teams::containsKey)
                    .forEach(name -> shares.merge(teams.get(name), each * weight.applyAsDouble(name), Double::sum));
        }
        return shares.entrySet().stream()
                .map(share -> new TeamShare(
                        share.getKey(),
                        rounded(share.getValue()),
                        rounded(share.getValue() * statementTime.toMillis() / 1e3)))
                .toList();
    }

    /** One comment for each team, over all sources. */
    static List<String> lines(List<TeamShare> shares, Map<String, Team> teams) {
        List<String> lines = new ArrayList<>();
        new TreeMap<>(Lists.grouped(shares, TeamShare::team)).forEach((team, own) -> {
            Duration time = Duration.ofSeconds(Math.round(
                    own.stream().mapToDouble(TeamShare::secondsPerDay).sum()));
            Duration budget = Objects.requireNonNull(teams.get(team)).budget();
            long statements = Math.round(
                    own.stream().mapToDouble(TeamShare::statementsPerDay).sum());
            String verdict = budget == null
                    ? ""
                    : ", " + (time.compareTo(budget) > 0 ? "over" : "within") + " its budget of "
                            + Durations.format(budget);
            lines.add("-- Team %s: %s and %s of statement time a day%s."
                    .formatted(team, Words.count(statements, "statement"), Durations.format(time), verdict));
        });
        return lines;
    }

    private static Map<String, Long> counts(Stream<String> names) {
        return names.collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    }

    private static double rounded(double number) {
        return Math.round(number * 100) / 100.0;
    }
}
