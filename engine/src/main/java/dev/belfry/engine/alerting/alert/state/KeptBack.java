package dev.belfry.engine.alerting.alert.state;

/**
 * An alert of which nobody has been told, because another muted it. That one's resolve names it.
 *
 * @param parent the id of the alert that muted it
 */
public record KeptBack(String parent, String title) {}
