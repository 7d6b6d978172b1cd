package dev.belfry.rules.model;

import java.util.List;

/** Every enabled rule of a rules folder, and the names of the monitors that are not. */
public record RuleSet(List<Monitor> monitors, List<Family> families, List<Report> reports, List<Disabled> disabled) {
    public static final RuleSet EMPTY = new RuleSet(List.of(), List.of(), List.of());

    public RuleSet(List<Monitor> monitors, List<Family> families, List<Report> reports) {
        this(monitors, families, reports, List.of());
    }
}
