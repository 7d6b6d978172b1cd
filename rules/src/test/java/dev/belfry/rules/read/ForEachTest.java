package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.criteria.Freshness;
import dev.belfry.rules.criteria.JavaPredicate;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ForEachTest {
    private static final String TENANTS = """
            for_each:
              query: select tenant, max_age, team from config
            which:
              table: ${tenant}.runs
              time: ts
              where: owner = ${TENANT}
            what:
              freshness: ${max_age}
            who: ["${team}"]
            summary: ${tenant} is ${value} late
            """;

    @Test
    void eachRowMakesAnInstanceWhoseValuesNeverBecomeCode() {
        Family family = family(TENANTS);
        Monitor monitor = family.expander()
                .expand(List.of(row("o'h\"a.ra", "6h", "chat:#team-a")))
                .monitors()
                .get(0);

        assertThat(family.rows()).isEqualTo(new Family.Queried("db", "select tenant, max_age, team from config"));
        assertThat(monitor.id().instance()).isEqualTo(Key.of("tenant", "o'h\"a.ra"));
        assertThat(monitor.which().from().sql()).isEqualTo("\"o'h\"\"a.ra\".\"runs\"");
        assertThat(monitor.which().where()).isEqualTo("owner = 'o''h\"a.ra'");
        assertThat(monitor.what()).isEqualTo(new Freshness(Limits.of(Severity.CRITICAL, Duration.ofHours(6))));
        assertThat(monitor.who().at(Severity.CRITICAL)).containsExactly(new Recipient("chat", "#team-a"));
        assertThat(monitor.wording().summary()).isEqualTo("o'h\"a.ra is ${value} late");
    }

    @Test
    void aBadRowFailsOnlyItsOwnInstance() {
        Family.Instances instances = family(TENANTS)
                .expander()
                .expand(List.of(
                        row("good", "1h", "oncall"),
                        row("good", "1h", "oncall"),
                        row("bare", "24", "oncall"),
                        row("empty", null, "oncall"),
                        row("nosy", "1h", "mail:me@example.org"),
                        row("twice", "1h", "oncall"),
                        row("twice", "2h", "oncall"),
                        row("x".repeat(501), "1h", "oncall")));

        assertThat(instances.monitors())
                .extracting(monitor -> monitor.id().instance().toString())
                .containsExactly("tenant=good");
        assertThat(instances.badRows())
                .extracting(Family.BadRow::cause)
                .zipSatisfy(
                        List.of(
                                "has no unit",
                                "${max_age} is NULL",
                                "may not send to example.org",
                                "two different rows",
                                "more than 500 characters"),
                        (cause, expected) -> assertThat(cause).contains(expected));
    }

    @Test
    void tooManyRowsAreRefusedWhole() {
        Family.Instances instances =
                family(TENANTS).expander().expand(Collections.nCopies(100_001, row("a", "1h", "oncall")));

        assertThat(instances.monitors()).isEmpty();
        assertThat(instances.badRows()).singleElement().asString().contains("more than 100,000 rows");
    }

    @Test
    void mistakesAreFoundBeforeAnyRowIsKnown() {
        assertThat(Estate.problems(Estate.file(TENANTS.replace("owner =", "owner) =") + "for: 5")))
                .hasSize(2);
        assertThat(Estate.problems(Estate.file(TENANTS.replace("owner = ", ""))))
                .singleElement()
                .asString()
                .contains("never becomes SQL");
    }

    @Test
    void javaGetsStringsAndNumbers() {
        Family.Instances instances =
                family("""
                for_each: {query: select 1}
                what:
                  java: row.text("t").equals(${tenant}) && row.number("s") > ${max_age} && !"a${team}".isEmpty()
                """).expander().expand(List.of(row("007", "010", "\" + \\"), row("b", "1 || true", "")));

        assertThat(((JavaPredicate) instances.monitors().get(0).what()).code())
                .isEqualTo(
                        new JavaCode.Expression(
                                "row.text(\"t\").equals( \"007\" ) && row.number(\"s\") > (10L) && !\"a\\\" + \\\\\".isEmpty()"));
        assertThat(instances.badRows()).singleElement().asString().contains("not a number");
    }

    @Test
    void listedRowsMayChooseTheirSourceAndTurnThemselvesOff() {
        List<Family> families = Estate.rules(Estate.file("""
                for_each:
                  rows: [{t: a, at: prod-us, on: yes}, {t: a, at: db, on: yes}, {t: b, at: db, on: no}]
                  key: [t, at]
                which: {source: "${at}"}
                what: {sql: x}
                enabled: ${on}
                """)).families();

        assertThat(families.stream()
                        .flatMap(family ->
                                family.expander().expand(((Family.Listed) family.rows()).rows()).monitors().stream()))
                .extracting(monitor -> monitor.id().toString())
                .containsExactly("m on db (t=a, at=db)", "m on prod-us (t=a, at=prod-us)");
    }

    @Test
    void aBadListedRowIsAWarningUnlessAllAre() {
        String keys = "for_each: {rows: [{n: 1}, {n: many}]}\nwhat: {measure: count(*), above: '${%s}'}";

        assertThat(Estate.problems(Estate.file(keys.formatted("n"))))
                .singleElement()
                .asString()
                .contains("warning: the row n=many will fail");
        assertThat(Estate.problems(Estate.file(keys.formatted("m"))))
                .singleElement()
                .asString()
                .contains("unknown variable ${m}")
                .doesNotContain("warning");
    }

    @Test
    void theSourceOfTheRowsAlsoLimitsWhoIsTold() {
        assertThat(Estate.problems(
                        Estate.file("for_each: {source: prod-eu, query: select 1}\nwhat: {sql: x}\nwho: chat")))
                .singleElement()
                .asString()
                .contains("rules on prod-eu may not send to chat");
    }

    private static Family family(String keys) {
        return Estate.rules(Estate.file(keys)).families().get(0);
    }

    /** In capitals, as Snowflake names columns. */
    private static Map<String, String> row(String tenant, String maxAge, String team) {
        Map<String, String> row = new LinkedHashMap<>();
        row.put("TENANT", tenant);
        row.put("MAX_AGE", maxAge);
        row.put("TEAM", team);
        return row;
    }
}
