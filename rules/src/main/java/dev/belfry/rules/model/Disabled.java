package dev.belfry.rules.model;

/** A monitor that has {@code enabled: false}. */
public record Disabled(String name, Origin origin) {}
