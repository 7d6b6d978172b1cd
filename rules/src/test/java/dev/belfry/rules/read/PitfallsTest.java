package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.criteria.Measure;
import dev.belfry.rules.criteria.SqlPredicate;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Natural ways to write a rule, which must either work or be refused. */
class PitfallsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "what: {measure: 'count(${c})', below: 1}",
                "what: {measure: 'count(*) - count(distinct ${c})', above: 0}",
                "what: {measure: 'avg(abs(${c}) / 1000)', above: 0}",
                "what: {measure: 'sum(case when ${c} is null then 1 else 0 end)', above: 0}",
                "what: {measure: 'count(*) filter (where ${c} < 0)', above: 0}",
                "what: {measure: 'percentile_cont(0.5) within group (order by ${c})', above: 0}",
                "what: {sql: '${c} is null or id = 1'}",
                "what: {sql: \"id > 0 and lower(${c}) not in ('a', 'b')\"}",
                "what: {sql: '${c} between 1 and 5'}",
                "what: {sql: a}\n    which: {query: 'select * from ${c}'}",
                "what: {sql: a}\n    which: {query: 'select * from ${c}.runs'}",
                "what: {sql: a}\n    which: {query: 'select * from t where ${c} >= ${now}'}"
            })
    void aParamThatStandsForANameMustSaySo(String keys) {
        assertThat(problemsOfTemplate(keys))
                .singleElement()
                .asString()
                .endsWith(
                        "${c} is a value, but stands where a name is expected; write ${c:identifier} for a name, or '${c}' for text");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "what: {measure: 'count(${c:identifier}) * ${c}', below: 1}",
                "what: {measure: 'sum(case when job = ${c} then ${c} end)', above: 0}",
                "what: {measure: 'sum(${c} * n) + max(greatest(${c}, n))', above: 0}",
                "what: {sql: '${c} = job and n between ${c} and ${c} and coalesce(${c}, a) > 1'}",
                "what: {sql: \"'${c}' = 'all' or job is distinct from ${c}\"}",
                "what: {sql: 'substring(job from ${c}) in (${c}) and current_date >= ${c}'}",
                "what: {sql: a}\n    which: {query: 'select ${c} as job from t group by 1 having ${c} < count(*) limit ${c}'}"
            })
    void aParamThatIsAValueIsLeftAlone(String keys) {
        assertThat(problemsOfTemplate(keys)).isEmpty();
    }

    @Test
    void aMistakeNamesAParamAsItWasTyped() {
        assertThat(problemsOfTemplate("what: {sql: 'n_${c} > 0'}"))
                .singleElement()
                .asString()
                .endsWith("${c} is a value, but stands in the name n_${c}; write ${c:identifier}");
    }

    @Test
    void aRowMaySwitchAConditionOffWithAWarning() {
        String file = Estate.file("for_each: {rows: [{c: a}]}\nwhat: {sql: \"${c} = 'a' and failed\"}");
        assertThat(Estate.problems(file)).singleElement().asString().contains("warning", "${c:identifier}");
        assertThat(Estate.rules(file).families()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "|\n    a = 1 -- it's the first\n    and b = 2",
                ">\n    a = 1 -- it's the first\n    and b = 2",
                "a = 1 -- the first\n    -- and c = 3\n    and b = 2",
                "\"a = 1 -- the first\n    and b = 2\""
            })
    void aCommentEndsWithItsLineHoweverYamlJoinsThem(String where) {
        Monitor monitor = Estate.monitor("which:\n  where: " + where + "\nwhat: {sql: failed}");
        assertThat(monitor.which().where()).isEqualToIgnoringWhitespace("a = 1 and b = 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            which: {by: "tenant, job"} | list them as in [tenant, job]
            which: {by: [lower(tenant) as t]} | takes no AS
            show: a, b | list them as in [tenant, job]
            """)
    void aSelectListIsNoExpression(String keys, String hint) {
        assertThat(Estate.problems(Estate.file(keys + "\nwhat: {sql: 'a = any(array[1, 2])'}")))
                .singleElement()
                .asString()
                .contains(hint);
    }

    @Test
    void aMonitorInheritsOnlyWhatGoesWithItsKind() {
        List<Monitor> monitors = Estate.rules("""
                defaults:
                  which: {source: db, table: runs, time: ts}
                  what: {window: 1h, per: 1d, baseline: 90d}
                  who: oncall
                monitors:
                  - {name: a, what: {freshness: 1d}}
                  - {name: b, what: {sql: failed}}
                  - {name: c, what: {measure: count(*), below: 1}}
                  - {name: d, what: {measure: count(*)}}
                  - {name: e, what: {measure: count(*), anomaly: drop}}
                """).monitors();
        assertThat(monitors)
                .extracting(monitor -> monitor.what().getClass().getSimpleName())
                .containsExactly("Freshness", "SqlPredicate", "Measure", "Baseline", "Anomaly");
        assertThat(((Measure) monitors.get(2).what()).window()).hasHours(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            per: 1w, baseline: 4w | ''
            per: 1d, trend: {rises: 5%, over: 5d} | ''
            per: 1w, trend: {rises: 5%, over: 4w} | must span from 5 to
            per: 1d, trend: {rises: 5%, over: 6d}, calendar: weekdays | must span from 7 to
            per: 10s, anomaly: both | must be 1m or more
            """)
    void aSpanThatCouldNeverBeJudgedIsRefused(String what, String cause) {
        assertThat(Estate.problems(Estate.file("which: {time: ts}\nwhat: {measure: count(*), " + what + "}")))
                .hasSize(cause.isEmpty() ? 0 : 1)
                .allMatch(problem -> problem.contains(cause));
    }

    @ParameterizedTest
    @CsvSource({"login_history, PT2H", "LOAD_HISTORY, PT90M", "query_attribution_history, PT8H", "sessions, PT3H"})
    void eachUsageViewHasItsOwnLag(String view, Duration lag) {
        assertThat(Estate.monitor(
                                "which: {source: prod-us, table: snowflake.account_usage." + view + "}\nwhat: {sql: a}")
                        .which()
                        .lag())
                .isEqualTo(lag);
    }

    @Test
    void theQuotesAroundAListAreThoseOfEachItem() {
        String template = "templates:\n  - name: t\n    params: [jobs]\n    what:\n      sql: job in ('${jobs}')";
        assertThat(Estate.rules(Estate.file("use: t\nwith: {jobs: [load, copy]}") + template)
                        .monitors()
                        .get(0)
                        .what())
                .isEqualTo(new SqlPredicate("job in ('load', 'copy')", null, false));
    }

    @Test
    void aRowsVariableNamesAColumnInAListAndIsAValueUnderAName() {
        Family family = Estate.rules(Estate.file("""
     for_each: {query: select 1}
     which: {by: ["${v}"]}
     what: {sql: failed}
     show: {team: "${v}"}
     """)).families().get(0);
        Monitor monitor =
                family.expander().expand(List.of(Map.of("v", "ops"))).monitors().get(0);
        assertThat(monitor.which().by()).containsExactly(new Named("ops", "\"ops\""));
        assertThat(monitor.wording().show()).containsExactly(new Named("team", "'ops'"));
    }

    private static List<String> problemsOfTemplate(String keys) {
        return Estate.problems(
                Estate.file("use: t\nwith: {c: a}") + "templates:\n  - name: t\n    params: [c]\n    " + keys);
    }
}
