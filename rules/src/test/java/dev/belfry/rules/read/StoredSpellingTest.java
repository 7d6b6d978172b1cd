package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The state holds digests of each criterion's {@code toString} and simple name. Renaming a record or a component would
 * make every such monitor look edited after an upgrade.
 */
class StoredSpellingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            freshness: 1h | Freshness[maxAge=Limits[bySeverity={critical=PT1H}]]
            freshness: learned | LearnedFreshness[sensitivity=MEDIUM]
            measure: count(*), window: 1h, below: 1 | Measure[measure=count(*), window=PT1H, above=Limits[bySeverity={}], below=Limits[bySeverity={critical=1}]]
            sql: a > 1, window: 1h | SqlPredicate[condition=a > 1, window=PT1H, latest=false]
            java: 'true', window: all, latest: true | JavaPredicate[code=Expression[source=true], window=null, latest=true]
            measure: count(*), per: 1h, baseline: 1d | Baseline[measure=count(*), per=PT1H, span=PT24H, bands=Bands[flag=0.10, low=0.80, high=1.20], alertOn=[MISSING, FLAG], review=null]
            measure: count(*), per: 1h, anomaly: drop | Anomaly[measure=count(*), per=PT1H, direction=DROP, sensitivity=MEDIUM, floor=0]
            measure: count(*), per: 1h, trend: {over: 1d, rises: 5%} | Trend[measure=count(*), per=PT1H, over=PT24H, rises=Limits[bySeverity={critical=0.05}], falls=Limits[bySeverity={}]]
            slo: {freshness: 5m, objective: 99%} | Slo[freshness=PT5M, objective=0.99]
            deadline: '07:00' | Deadline[time=07:00]
            schema: compatible | Schema[required={}, allowsAdded=true]
            measure: count(*), window: 1h, equals: {table: b} | Equals[measure=count(*), window=PT1H, other=Side[source=db, which=Which[from=Table[sql="b"], time="ts", zone=Z, where=null, by=[], expect=null, forgetAfter=PT168H, lag=PT0S, appendOnly=false], measure=count(*)], tolerance=Tolerance[amount=0, share=false]]
            """)
    void aCriterionKeepsItsSpelling(String typed, String spelled) {
        assertThat(Estate.monitor("which: {time: ts}\nwhat: {" + typed + "}").what())
                .hasToString(spelled);
    }

    @Test
    void soDoesWatch() {
        assertThat(Estate.monitor("which: {tables: '*'}\nwhat: {watch: [schema, volume]}")
                        .what())
                .hasToString("Watch[checks=[volume, schema], sensitivity=MEDIUM]");
    }
}
