package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.querying.lineage.Edges;
import dev.belfry.engine.querying.verdict.Verdict.Status;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.yaml.Place;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One test of a {@code *.test.yaml}.
 *
 * @param monitors by name, each on all its sources
 * @param source of a monitor that has several; null for the first
 * @param tables the rows at the start, and from each instant at which they change
 * @param forEach stands in for the rows of every {@code for_each}
 * @param lineage stands in for that of the source
 */
public record RuleTest(
        String name,
        Place place,
        SortedMap<String, RuleSet> monitors,
        @Nullable String source,
        Instant from,
        Instant to,
        NavigableMap<Instant, Map<String, TestRows>> tables,
        @Nullable List<Map<String, @Nullable String>> forEach,
        @Nullable Edges lineage,
        List<Silence> silences,
        List<Acknowledgement> acknowledgements,
        List<Told> told,
        List<Probe> probes) {

    /** The name under which {@link #tables} holds the rows of a monitor's own query or SHOW. */
    static final String QUERY = "belfry_query";

    public record Acknowledgement(Instant at, Selector selector, Place place) {}

    /** What narrows an expectation. A part that is null matches anything. */
    public record About(
            @Nullable String monitor,
            @Nullable Key key,
            @Nullable Severity severity,
            @Nullable String says) {
        boolean matches(String itsMonitor, Key itsKey, @Nullable Severity itsSeverity, String text) {
            return isAbout(itsMonitor, itsKey)
                    && (severity == null || severity == itsSeverity)
                    && (says == null || text.contains(says));
        }

        boolean isAbout(String itsMonitor, Key itsKey) {
            return (monitor == null || monitor.equals(itsMonitor)) && (key == null || itsKey.includes(key));
        }

        @Override
        public String toString() {
            return (monitor == null ? "" : " " + monitor)
                    + (key == null || key.isEmpty() ? "" : " [" + key + "]")
                    + (severity == null ? "" : " " + severity)
                    + (says == null ? "" : " \"" + says + "\"");
        }
    }

    /**
     * A message that must be sent.
     *
     * @param event such as "trigger"; "run" for an action
     * @param to a recipient, or the action
     */
    public record Told(Instant at, String event, String to, About about, Place place) {}

    /** What an evaluation must give. A part that is null is not looked at. */
    public record Probe(
            Instant at,
            @Nullable Status status,
            @Nullable BigDecimal value,
            @Nullable String grade,
            About about,
            Place place) {}
}
