package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.criteria.Measure;
import dev.belfry.rules.criteria.SqlPredicate;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.read.template.Packs;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TemplatesTest {
    private static final String TEMPLATE = """
            templates:
              - name: job-failed
                params: {job: , states: [FAILED, "TIMED OUT"], filter: 1 = 1, by: [], time: "", owner: data}
                which:
                  table: job_runs
                  time: ${time}
                  where: job = ${job} and (${filter:sql})
                  by: ${by}
                what:
                  sql: state in (${states})
                summary: ${job} failed ${value} times
                owner: ${owner}
                for: 5m
            """;

    @Test
    void onBigQueryAndTrinoAPlainParamKeepsItsType() {
        for (String source : List.of("type: bigquery, project: acme", "type: trino, url: 'jdbc:trino://127.0.0.1'")) {
            var config =
                    Estate.config("sources: {db: {" + source + "}}\ndestinations: {oncall: {type: log}}", Map.of());
            String rules = Estate.file("""
                    use: checks/accepted-values
                    with: {column: code, values: [1, -2.5, "3", 007, true, new]}""");
            Monitor monitor = new RuleReader(config)
                    .read(RuleFiles.of(Map.of("rules.yaml", rules)), Map.of())
                    .strict()
                    .monitors()
                    .get(0);

            assertThat(monitor.what().condition()).endsWith("not in (1, (-2.5), '3', '007', true, 'new')");
        }
    }

    @Test
    void paramsAreValuesListsOrSqlAndOwnKeysWin() {
        Monitor monitor = read("""
                use: job-failed
                with: {job: o'clock, filter: a > 1 or b, by: [tenant]}
                for: 1m
                """).monitors().get(0);

        assertThat(monitor.which().from().sql()).isEqualTo("\"job_runs\"");
        assertThat(monitor.which().where()).isEqualTo("job = 'o''clock' and (a > 1 or b)");
        assertThat(monitor.which().time()).isNull();
        assertThat(monitor.which().keyNames()).containsExactly("tenant");
        assertThat(monitor.what()).isEqualTo(new SqlPredicate("state in ('FAILED', 'TIMED OUT')", null, false));
        assertThat(monitor.wording().summary()).isEqualTo("o'clock failed ${value} times");
        assertThat(monitor.wording().owner()).isEqualTo("data");
        assertThat(monitor.lifecycle().pendingFor()).hasMinutes(1);
    }

    @Test
    void aRowsValueStaysAValueThroughAParam() {
        Family family = read("""
                for_each: {query: select job from config}
                use: job-failed
                with: {job: "nightly_${job}", filter: "parent = ${job}"}
                """).families().get(0);

        assertThat(family.expander()
                        .expand(List.of(Map.of("job", "a' or '1")))
                        .monitors()
                        .get(0)
                        .which()
                        .where())
                .isEqualTo("job = 'nightly_a'' or ''1' and (parent = 'a'' or ''1')");
    }

    @Test
    void namesMissingAndUnknownParams() {
        assertThat(Estate.problems(Estate.file("use: job-failed") + TEMPLATE))
                .containsExactly("rules.yaml:4:10: job-failed needs job; add with: {job: ...}");
        assertThat(Estate.problems(Estate.file("use: job-failed\nwith: {jobb: a}") + TEMPLATE))
                .containsExactly("rules.yaml:5:12: unknown param \"jobb\"; try \"job\"");
    }

    @Test
    void aPackIsAdjustedKeyByKey() {
        Monitor monitor = Estate.monitor("""
                use: checks/null-rate
                with: {column: Order, max_percent: 2}
                which: {time: ts}
                what: {window: 1d}
                """);

        assertThat(monitor.what())
                .isEqualTo(new Measure(
                        "100.0 * (count(*) - count(\"order\")) / nullif(count(*), 0)",
                        Duration.ofDays(1),
                        Limits.of(Severity.CRITICAL, new BigDecimal("2")),
                        Limits.none()));
    }

    @Test
    void aMistakeInUsingAPackIsReportedWhereItIsUsed() {
        assertThat(Estate.problems(Estate.file("use: checks/range\nwith: {column: a, min: 0, max: lots}")))
                .singleElement()
                .asString()
                .startsWith("rules.yaml:5:36: \"lots\" is not a number");
        assertThat(Estate.problems(Estate.file("use: checks/duplicates\nwith: {column: a}\nwhich: {time: ts}")))
                .singleElement()
                .asString()
                .startsWith("rules.yaml:4:10: \"window\" is missing");
    }

    @Test
    void everyPortablePackIsListedAndReadsOnEachSource() {
        List<Packs.Pack> packs = Packs.all().stream()
                .filter(pack -> pack.name().startsWith("checks/"))
                .toList();

        assertThat(packs).hasSize(7).allSatisfy(pack -> {
            String with = pack.required().stream()
                    .map(param -> param + (param.matches("min|max") ? ": 1" : ": a.b"))
                    .collect(Collectors.joining(", "));
            assertThat(pack.description()).isNotBlank();
            assertThat(pack.yaml()).startsWith("name: " + pack.name().replace("checks/", ""));
            assertThat(Estate.problems(
                            Estate.file("which: {source: '*'}\nuse: " + pack.name() + "\nwith: {" + with + "}")))
                    .isEmpty();
        });
    }

    private static RuleSet read(String keys) {
        return Estate.READER
                .read(RuleFiles.of(Map.of("a.yaml", Estate.file(keys), "templates.yaml", TEMPLATE)), Map.of())
                .strict();
    }
}
