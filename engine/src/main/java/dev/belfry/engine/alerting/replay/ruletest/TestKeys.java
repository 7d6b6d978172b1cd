package dev.belfry.engine.alerting.replay.ruletest;

import static dev.belfry.rules.yaml.Types.CELL;
import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.engine.querying.lineage.Edges;
import dev.belfry.engine.querying.verdict.Verdict.Status;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import dev.belfry.rules.yaml.Types;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every key of a test file. The reader and the JSON Schema both follow from these. */
final class TestKeys {
    private static final Type<Key> NAMED_CELLS = CELL.byName().map(TestKeys::key);
    private static final Type<Map<String, TableText>> BY_TABLE = TableText.TYPE.byName();

    private static final Shape TIMED = new Shape();
    static final Field<String> AT = TIMED.required("at", TEXT, "when: a time, or +2h from the start");
    static final Field<String> MONITOR = TIMED.optional("monitor", TEXT, "which monitor; default any");
    static final Field<List<Key>> KEY = TIMED.optional(
            "key",
            NAMED_CELLS.list().where(keys -> !keys.isEmpty(), "the list is empty"),
            "a key such as {tenant: acme}, or a list of keys");

    private static final Shape STEP = new Shape(TIMED);
    static final Field<Map<String, TableText>> INSERT = STEP.optional("insert", BY_TABLE, "rows that arrive, by table");
    static final Field<Map<String, TableText>> REPLACE =
            STEP.optional("replace", BY_TABLE, "all the rows from then on, by table");
    static final Field<Map<String, TableText>> CREATE =
            STEP.optional("create", BY_TABLE, "tables that are new or rebuilt, with their rows and columns");
    static final Field<Map<String, Map<String, Located<String>>>> ALTER = STEP.optional(
            "alter", TEXT.located().byName().byName(), "by table, columns with their new types, or with drop");
    static final Field<List<String>> DROP = STEP.optional("drop", TEXT.list(), "tables that cease to exist");
    static final Field<Boolean> ACKNOWLEDGES = STEP.optional(
            "acknowledge",
            Types.BOOLEAN.where(yes -> yes, "write true, or remove the step"),
            "true: someone acknowledges the alerts");
    static final Field<Duration> SILENCE = STEP.optional("silence", SPAN, "for how long the alerts are silenced");
    static final Field<TableText> QUERY =
            STEP.optional("query", TableText.TYPE, "the rows that the monitor's own query or SHOW gives");

    private static final Shape EXPECTATION = new Shape(TIMED);
    static final List<Field<List<String>>> EVENTS = List.of(
            event("trigger", "who is paged"),
            event("update", "who gets news of an open alert"),
            event("reminder", "who is reminded"),
            event("acknowledge", "who is told of the acknowledgement"),
            event("resolve", "who is told that it is over"));
    static final Field<List<String>> RUN = event("run", "the action that is run");
    static final Field<Status> STATUS =
            EXPECTATION.optional("status", Types.keyword(Status.class), "what the evaluation gives");
    static final Field<BigDecimal> VALUE = EXPECTATION.optional(
            "value",
            new Type<>(
                    (node, reading) ->
                            value(TEXT.parser().apply(node, reading)).parser().apply(node, reading),
                    Types.NUMBER.schema()),
            "the value: a number, a percentage, or a duration for freshness");
    static final Field<String> GRADE =
            EXPECTATION.optional("grade", Types.keyword(Baseline.Grade.class).map(Enum::name), "a baseline's grade");
    static final Field<Severity> SEVERITY =
            EXPECTATION.optional("severity", Types.keyword(Severity.class), "the severity");
    static final Field<String> SAYS = EXPECTATION.optional("says", TEXT, "words that the message holds");

    private static final Shape SETTING = new Shape();
    static final Field<List<Located<String>>> MONITORS = SETTING.optional(
            "monitors", TEXT.located().list(), "names or globs; default those of the rule file with the same name");
    static final Field<String> SOURCE =
            SETTING.optional("source", TEXT, "for a monitor with several sources; default the first");
    static final Field<String> FROM =
            SETTING.optional("from", TEXT, "when the clock starts; default 2024-01-01 00:00 UTC, a Monday");
    static final Field<String> TO =
            SETTING.optional("to", TEXT, "when the clock stops; default the last time in timeline and expect");
    static final Field<Map<String, TableText>> TABLES =
            SETTING.optional("tables", BY_TABLE, "the rows at the start, by table");
    static final Field<List<Key>> FOR_EACH =
            SETTING.optional("for_each", NAMED_CELLS.list(), "the rows that the for_each query gives");

    static final Field<Edges> LINEAGE = SETTING.optional(
            "lineage", TEXT.list().byName().map(TestKeys::edges), "each table with those that it is built on");

    static {
        SETTING.add(QUERY);
    }

    private static final Shape TEST = new Shape(SETTING);
    static final Field<String> NAME = TEST.required("name", TEXT, "what the test shows");
    static final Field<List<Fields>> TIMELINE =
            TEST.optional("timeline", STEP.type().list(), "what happens, and when");
    static final Field<List<Fields>> EXPECT = TEST.required(
            "expect", EXPECTATION.type().list(), "every message that is sent, and any values; [] for none");

    static final Shape FILE = new Shape(SETTING);
    static final Field<List<Fields>> TESTS = FILE.required(
            "tests", TEST.type().list().where(tests -> !tests.isEmpty(), "the list is empty"), "the tests");

    private TestKeys() {}

    private static Field<List<String>> event(String name, String help) {
        return EXPECTATION.optional(name, TEXT.list().where(names -> !names.isEmpty(), "the list is empty"), help);
    }

    private static Type<BigDecimal> value(String text) {
        if (text.matches("\\d.*[a-zA-Z]")) {
            return Types.DURATION.map(age -> BigDecimal.valueOf(age.toSeconds()));
        }
        return text.endsWith("%") ? Types.PERCENT : Types.NUMBER;
    }

    private static Edges edges(Map<String, List<String>> upstreamByTable) {
        List<Edges.Edge> edges = new ArrayList<>();
        upstreamByTable.forEach((table, upstream) ->
                upstream.forEach(one -> edges.add(Edges.Edge.of(TableId.parse(one), TableId.parse(table)))));
        return Edges.of(edges);
    }

    private static Key key(Map<String, Optional<String>> cells) {
        List<@Nullable String> values = new ArrayList<>();
        cells.values().forEach(cell -> values.add(cell.orElse(null)));
        return new Key(List.copyOf(cells.keySet()), values);
    }
}
