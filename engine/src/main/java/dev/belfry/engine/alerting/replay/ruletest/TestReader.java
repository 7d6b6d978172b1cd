package dev.belfry.engine.alerting.replay.ruletest;

import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.ACKNOWLEDGES;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.ALTER;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.AT;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.CREATE;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.DROP;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.EVENTS;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.EXPECT;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.FOR_EACH;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.FROM;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.GRADE;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.INSERT;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.KEY;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.MONITOR;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.MONITORS;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.NAME;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.QUERY;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.REPLACE;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.RUN;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.SAYS;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.SEVERITY;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.SILENCE;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.SOURCE;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.STATUS;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.TABLES;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.TIMELINE;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.TO;
import static dev.belfry.engine.alerting.replay.ruletest.TestKeys.VALUE;

import dev.belfry.engine.alerting.alert.Selector;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.replay.Replay;
import dev.belfry.engine.alerting.replay.ReplayTimes;
import dev.belfry.engine.alerting.replay.Subset;
import dev.belfry.engine.alerting.replay.ruletest.RuleTest.About;
import dev.belfry.engine.alerting.replay.ruletest.TableVersions.Write;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one test from its own keys and those at the top of its file. */
final class TestReader {
    private static final Instant DEFAULT_START = Instant.parse("2024-01-01T00:00:00Z");
    private static final long MAX_INSTANTS = 100_000;

    private final Fields shared;
    private final Fields own;
    private final Config config;

    private final ReadContext reading;
    private final SortedMap<String, RuleSet> monitors;
    private final Instant from;
    private final @Nullable Instant to;
    private final TableTimeline tableTimeline;
    private final TreeSet<Instant> mentioned = new TreeSet<>();
    private final List<Silence> silences = new ArrayList<>();
    private final List<RuleTest.Acknowledgement> acknowledgements = new ArrayList<>();
    private final List<RuleTest.Told> told = new ArrayList<>();
    private final List<RuleTest.Probe> probes = new ArrayList<>();

    TestReader(Fields shared, Fields own, Config config, RuleIndex rules) {
        this.shared = shared;
        this.own = own;
        this.config = config;

        this.reading = own.context();
        this.monitors = monitors(rules);
        this.from = holder(FROM).has(FROM) ? time(holder(FROM), FROM, DEFAULT_START) : DEFAULT_START;
        this.to = holder(TO).has(TO) ? time(holder(TO), TO, from) : null;
        this.tableTimeline = new TableTimeline(from, reading);
    }

    RuleTest read() {
        for (Fields setting : List.of(shared, own)) {
            tableTimeline.add(from, setting.or(TABLES, Map.of()), Write.REPLACE);
            addQuery(setting, from);
        }
        own.or(TIMELINE, List.of()).forEach(step -> reading.check(step.at(), () -> step(step)));
        own.need(EXPECT).forEach(expectation -> reading.check(expectation.at(), () -> expectation(expectation)));
        NavigableMap<Instant, Map<String, TestRows>> tables = tableTimeline.versions();
        if (to == null && own.need(EXPECT).isEmpty()) {
            throw reading.fail(own.at(), "\"to\" is missing: say for how long nobody is told, as in \"to: +1d\"");
        }
        Instant end = to != null ? to : ReadContext.need(mentioned.pollLast());
        Replay.requireWithin(MAX_INSTANTS, ofTested(Monitor::schedule, Family::schedule), from, end);
        List<Key> forEach = holder(FOR_EACH).get(FOR_EACH);
        return new RuleTest(
                own.need(NAME),
                own.at(),
                monitors,
                source(),
                from,
                end,
                tables,
                forEach == null ? null : forEach.stream().map(Key::asMap).toList(),
                holder(TestKeys.LINEAGE).get(TestKeys.LINEAGE),
                silences,
                acknowledgements,
                told,
                probes);
    }

    private Fields holder(Field<?> field) {
        return own.has(field) ? own : shared;
    }

    private SortedMap<String, RuleSet> monitors(RuleIndex rules) {
        List<Located<String>> globs = holder(MONITORS).get(MONITORS);
        SortedMap<String, RuleSet> chosen =
                globs == null ? rules.beside(own.at().file()) : new TreeMap<>();
        for (Located<String> glob : Objects.requireNonNullElse(globs, List.<Located<String>>of())) {
            chosen.putAll(ReadContext.need(reading.attempt(glob.at(), () -> rules.matching(glob.value()))));
        }
        if (chosen.isEmpty()) {
            throw reading.fail(own.at(), "\"monitors\" is missing, and no rule file of the same name has any");
        }
        return chosen;
    }

    private @Nullable String source() {
        List<String> sources =
                ofTested(Monitor::source, Family::source).distinct().toList();
        return holder(SOURCE).attempt(SOURCE, name -> known("source", name, sources));
    }

    private <T> Stream<T> ofTested(Function<Monitor, T> ofMonitor, Function<Family, T> ofFamily) {
        return monitors.values().stream().flatMap(copies -> Subset.each(copies, ofMonitor, ofFamily));
    }

    private void step(Fields step) {
        Instant at = at(step);
        Field<?> what = step.oneOf(INSERT, REPLACE, CREATE, ALTER, DROP, QUERY, ACKNOWLEDGES, SILENCE);
        tableTimeline.add(at, step.or(INSERT, Map.of()), Write.INSERT);
        tableTimeline.add(at, step.or(REPLACE, Map.of()), Write.REPLACE);
        tableTimeline.add(at, step.or(CREATE, Map.of()), Write.CREATE);
        step.or(ALTER, Map.of())
                .forEach((table, types) -> tableTimeline.add(table, new TableVersions.Alter(at, step.at(), types)));
        step.or(DROP, List.of()).forEach(table -> tableTimeline.add(table, new TableVersions.Drop(at, step.at())));
        addQuery(step, at);
        for (Key key : step.or(KEY, List.of(Key.EMPTY))) {
            Selector selector = new Selector(Objects.requireNonNullElse(monitor(step), "*"), null, key, Map.of());
            if (what.equals(ACKNOWLEDGES) && step.need(ACKNOWLEDGES)) {
                acknowledgements.add(new RuleTest.Acknowledgement(at, selector, step.at()));
            } else if (what.equals(SILENCE)) {
                silences.add(new Silence(
                        String.valueOf(silences.size()),
                        selector,
                        "the test",
                        step.at().toString(),
                        at,
                        at.plus(step.need(SILENCE))));
            }
        }
    }

    private void addQuery(Fields fields, Instant at) {
        if (fields.has(QUERY)) {
            tableTimeline.add(at, Map.of(RuleTest.QUERY, fields.need(QUERY)), Write.REPLACE);
        }
    }

    private void expectation(Fields fields) {
        Instant at = at(fields);
        int before = told.size() + probes.size();
        for (About about : abouts(fields)) {
            for (Field<List<String>> event : EVENTS) {
                fields.or(event, List.of())
                        .forEach(name ->
                                told.add(new RuleTest.Told(at, event.name(), recipient(name), about, fields.at())));
            }
            for (String action : fields.or(RUN, List.of())) {
                told.add(new RuleTest.Told(
                        at, RUN.name(), known("action", action, config.actions().keySet()), about, fields.at()));
            }
            if (fields.has(STATUS) || fields.has(VALUE) || fields.has(GRADE)) {
                probes.add(new RuleTest.Probe(
                        at, fields.get(STATUS), fields.get(VALUE), fields.get(GRADE), about, fields.at()));
            }
        }
        if (told.size() + probes.size() == before) {
            throw new IllegalArgumentException(
                    "nothing is expected here; add trigger, update, reminder, acknowledge, resolve, run, status, value or grade");
        }
    }

    private List<About> abouts(Fields fields) {
        Function<@Nullable Key, About> about =
                key -> new About(monitor(fields), key, fields.get(SEVERITY), fields.get(SAYS));
        return fields.has(KEY) ? fields.need(KEY).stream().map(about).toList() : List.of(about.apply(null));
    }

    private @Nullable String monitor(Fields fields) {
        return fields.attempt(MONITOR, name -> known("monitor", name, monitors.keySet()));
    }

    private String recipient(String typed) {
        Recipient recipient = Recipient.parse(typed);
        known("destination", recipient.destination(), config.destinations().keySet());
        return recipient.toString();
    }

    private static String known(String kind, String name, Collection<String> names) {
        if (!names.contains(name)) {
            throw new IllegalArgumentException(Spelling.unknown(kind, name, names));
        }
        return name;
    }

    private Instant at(Fields fields) {
        Instant at = time(fields, AT, from);
        if (at.isBefore(from) || (to != null && at.isAfter(to))) {
            throw fields.fail(
                    AT,
                    at + " is outside the test, which runs from " + from + (to == null ? "" : " to " + to)
                            + "; set \"from\" and \"to\"");
        }
        mentioned.add(at);
        return at;
    }

    /** Here a distance needs no plus sign. */
    private static Instant time(Fields fields, Field<String> field, Instant start) {
        return ReadContext.need(fields.attempt(field, text -> {
            String signed = text.equals("0") ? "+0s" : ReplayTimes.isBareDistance(text) ? "+" + text : text;
            return ReplayTimes.instant(ReplayTimes.parse(signed, start));
        }));
    }
}
