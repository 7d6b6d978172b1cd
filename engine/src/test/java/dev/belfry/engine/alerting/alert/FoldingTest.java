package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.text.Page;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Severity;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FoldingTest {
    private static final String CHAIN = "raw>mid mid>leaf";

    private static String late(String table, String more) {
        return "- {name: %s, which: {table: %1$s, time: ts}, what: {freshness: 1h}, %s}\n"
                .formatted(table, more.contains("who:") ? more : "who: pager, " + more);
    }

    private static Rig chain(String ofRaw, String ofMid, String ofLeaf) {
        return new Rig(late("raw", ofRaw) + late("mid", ofMid) + late("leaf", ofLeaf)).lineage(CHAIN);
    }

    /** One reading each for leaf, mid and raw, which are recorded in that order. Gives "event recipient monitor". */
    private static List<String> see(Rig rig, String raw, String mid, String leaf) {
        rig.record(rig.judged("leaf", leaf), rig.judged("mid", mid), rig.judged("raw", raw));
        return sent(rig);
    }

    private static List<String> sent(Rig rig) {
        return rig.last().notices().stream()
                .map(notice -> notice.notification().event() + " " + notice.to() + " "
                        + notice.notification().monitor())
                .toList();
    }

    @Test
    void theRootsPageCountsAndListsWhatIsFoldedHoweverFar() {
        Rig rig = chain("", "", "");
        assertThat(see(rig, "a", "a", "a")).containsExactly("TRIGGER pager raw");
        assertThat(rig.sent().summary()).endsWith("(2 tables downstream folded into this)");
        assertThat(rig.sent().tables().get(0).rows())
                .containsExactly(List.of("leaf", "leaf [name=a]"), List.of("mid", "mid [name=a]"));
        assertThat(rig.sent().facts()).contains(new Notification.Fact("Dashboards", "Sales"));
        assertThat(see(rig.after("15m"), "a", "a", "a")).isEmpty();
        assertThat(see(rig.after("15m"), "a:ok", "a:ok", "a:ok")).containsExactly("RESOLVE pager raw");
    }

    @Test
    void everyOneOfManyFoldedTablesIsNamedInWhatAPagerShows() {
        List<String> tables = IntStream.range(0, 700)
                .mapToObj(i -> "orders_by_region_and_day_%03d".formatted(i))
                .toList();
        Rig rig = new Rig(late("raw", "")
                        + tables.stream().map(table -> late(table, "")).collect(Collectors.joining()))
                .lineage("raw>mid mid>leaf "
                        + tables.stream().map(table -> "raw>" + table).collect(Collectors.joining(" ")));
        rig.record(Stream.concat(tables.stream(), Stream.of("raw"))
                .map(table -> rig.judged(table, "a"))
                .toArray(Evaluation[]::new));
        assertThat(sent(rig)).containsExactly("TRIGGER pager raw");
        String first = Page.of(rig.sent()).tables().toString();
        rig.after("1s").tick();
        assertThat(sent(rig)).containsExactly("UPDATE pager raw");
        assertThat(rig.sent().summary()).endsWith("(700 tables downstream folded into this)");
        assertThat(first + Page.of(rig.sent()).tables()).contains(tables);
        assertThat(rig.after("1s").tick()).isEmpty();
    }

    @Test
    void aTableThatStallsLaterIsNamedInAnUpdateAlsoAfterAnAcknowledgement() {
        Rig rig = chain("", "", "");
        see(rig, "a", "a:ok", "a:ok");
        rig.acknowledge("raw", "a");
        assertThat(see(rig.after("15m"), "a", "a:ok", "a")).containsExactly("UPDATE pager raw");
        assertThat(rig.sent().tables().get(0).rows()).containsExactly(List.of("leaf", "leaf [name=a]"));
    }

    @Test
    void anotherKeyAHigherSeverityOrAnotherKindPagesAndNamesTheTroubleUpstream() {
        assertThat(see(chain("", "", ""), "a", "b", "b"))
                .containsExactlyInAnyOrder("TRIGGER pager raw", "TRIGGER pager mid");
        assertThat(see(chain("", "", ""), "a:warning", "a", "a:ok")).hasSize(2);

        Rig rig = new Rig(late("raw", "") + "- {name: mid, which: {table: mid}, who: pager}").lineage(CHAIN);
        rig.see("raw", "a");
        assertThat(rig.see("mid", "a")).containsExactly("trigger pager a");
        assertThat(rig.sent().facts())
                .contains(
                        new Notification.Fact("In trouble upstream", "raw"),
                        new Notification.Fact("Downstream", "1 table"));
    }

    @Test
    void anAlertForAPagerIsNotFoldedIntoOneForChat() {
        assertThat(see(chain("who: chat", "", ""), "a", "a", "a"))
                .containsExactlyInAnyOrder("TRIGGER chat raw", "TRIGGER pager mid");
    }

    @Test
    void itPagesOnceItsOwnRecipientsAreLouderThanTheRoots() {
        Rig rig = chain("who: chat", "who: chat", "");
        assertThat(see(rig, "a", "a", "a:ok")).containsExactly("TRIGGER chat raw");
        rig.reload(late("raw", "who: chat") + late("mid", "") + late("leaf", ""));
        assertThat(sent(rig)).containsExactly("TRIGGER pager mid");
    }

    @Test
    void anEscalationThatTheRootLacksEndsTheFold() {
        Rig rig = chain("who: chat", "who: chat, escalate: {after: 10m, who: pager}", "");
        assertThat(see(rig, "a", "a", "a:ok")).containsExactly("TRIGGER chat raw");
        assertThat(see(rig.after("15m"), "a", "a", "a:ok")).containsExactly("TRIGGER chat mid");
        assertThat(see(rig.after("15m"), "a", "a", "a:ok")).containsExactly("TRIGGER pager mid");
    }

    @Test
    void chatHearsOnceAndAgainOnlyWhenTheRootNoLongerExplainsIt() {
        Rig rig = chain("", "who: [pager, chat]", "");
        assertThat(see(rig, "a", "a", "a:ok")).containsExactlyInAnyOrder("TRIGGER pager raw", "TRIGGER chat mid");
        assertThat(rig.last().notices())
                .anyMatch(notice ->
                        notice.notification().summary().endsWith("(folded into raw [name=a] on raw, upstream)"));
        assertThat(see(rig.after("15m"), "a", "a", "a:ok")).isEmpty();
        assertThat(see(rig.after("15m"), "a:ok", "a", "a:ok")).containsExactly("RESOLVE pager raw");
        assertThat(see(rig.after("15m"), "a:ok", "a", "a:ok"))
                .containsExactlyInAnyOrder("TRIGGER pager mid", "TRIGGER chat mid");
    }

    @Test
    void aChannelThatHearsOfTheRootHearsOnlyOfThat() {
        String both = "who: [pager, chat]";
        assertThat(see(chain(both, both, both), "a", "a", "a"))
                .containsExactly("TRIGGER pager raw", "TRIGGER chat raw");
    }

    @Test
    void afterTheRootResolvesATableGetsOneEvaluationAndLaterItsUsualTime() {
        Rig rig = chain("", "", "");
        see(rig, "a", "a", "a");
        assertThat(see(rig.after("15m"), "a:ok", "a", "a")).containsExactly("RESOLVE pager raw");
        assertThat(see(rig.after("15m"), "a:ok", "a", "a")).containsExactly("TRIGGER pager mid");
        assertThat(rig.sent().summary()).contains("1 table downstream");
        see(rig.after("15m"), "a:ok", "a", "a");
        see(rig.after("15m"), "a:ok", "a:ok", "a:ok");

        see(rig.after("1d"), "a", "a", "a:ok");
        see(rig.after("15m"), "a:ok", "a", "a:ok");
        for (int run = 1; run <= 3; run++) {
            assertThat(see(rig.after("15m"), "a:ok", "a", "a:ok")).isEmpty();
        }
        assertThat(see(rig.after("15m"), "a:ok", "a", "a:ok")).containsExactly("TRIGGER pager mid");
    }

    @Test
    void aDailyMonitorCatchesUpForAnHourAtMost() {
        Rig rig = chain("", "every: 1d", "");
        see(rig, "a", "a", "a:ok");
        rig.after("15m").see("raw", "a:ok");
        assertThat(rig.last().rechecks()).containsExactly(rig.monitor("mid").id());
        assertThat(rig.after("59m").tickAndRecheck()).isEmpty();
        assertThat(rig.after("1m").tickAndRecheck()).containsExactly("trigger pager a");
    }

    @Test
    void aSilencedOrPendingRootFoldsNothing() {
        assertThat(see(chain("for: 30m", "", ""), "a", "a", "a")).containsExactly("TRIGGER pager mid");

        Rig rig = chain("", "", "");
        see(rig, "a", "a", "a");
        rig.after("1m").silence(new Selector("raw", null, Key.EMPTY, Map.of()), "1h");
        assertThat(see(rig.after("1s"), "a", "a", "a")).containsExactly("TRIGGER pager mid");
    }

    @Test
    void aNewAlertWaitsBrieflyForAFreshVerdictUpstream() {
        Rig rig = chain("every: 1h", "every: 1h", "every: 1m");
        see(rig, "a:ok", "a:ok", "a:ok");
        assertThat(rig.after("5m").see("leaf", "a")).isEmpty();
        assertThat(rig.last().rechecks()).hasSize(2);
        rig.after("1s").record(rig.judged("raw", "a"), rig.judged("mid", "a:ok"));
        assertThat(sent(rig)).containsExactly("TRIGGER pager raw");

        Rig hanging = chain("every: 1h", "every: 1h", "every: 1m");
        see(hanging, "a:ok", "a:ok", "a:ok");
        hanging.after("5m").see("leaf", "a");
        assertThat(hanging.after("10s").tick()).containsExactly("trigger pager a");
    }

    @Test
    void aCronUpstreamIsAwaitedWhenDueAndNeverRunOutOfHours() {
        Rig rig = chain("cron: 0 10 * * *", "cron: 0 10 * * *", "");
        assertThat(rig.see("leaf", "a")).isEmpty();
        rig.after("50s");
        rig.record(rig.judged("raw", "a:ok"), rig.judged("mid", "a:ok"));
        assertThat(sent(rig)).containsExactly("TRIGGER pager leaf");
        assertThat(rig.after("1h").see("leaf", "a", "b")).containsExactly("trigger pager b");
        assertThat(rig.last().rechecks()).isEmpty();
    }

    @Test
    void theTablesOfACycleAllPageAndSoDoesOneThatLineageLacks() {
        assertThat(see(chain("", "", "").lineage("raw>mid mid>raw"), "a", "a", "a"))
                .hasSize(3);
    }

    @Test
    void dependsOnAgainstTheEdgesStillLeavesAPage() {
        assertThat(see(chain("depends_on: leaf", "", ""), "a", "a", "a")).isNotEmpty();
        assertThat(see(chain("depends_on: mid", "", ""), "a", "a", "a")).containsExactly("TRIGGER pager mid");
    }

    @Test
    void aFoldedAlertStillMutesThoseThatDependOnIt() {
        Rig rig = new Rig("- {name: test, depends_on: mid, who: pager}\n" + late("raw", "") + late("mid", ""))
                .lineage(CHAIN);
        rig.record(Stream.of("test", "mid", "raw")
                .map(name -> rig.judged(name, "a"))
                .toArray(Evaluation[]::new));
        assertThat(sent(rig)).containsExactly("TRIGGER pager raw");
    }

    @Test
    void oneWatchFoldsItsOwnTablesButNotTheirSchemas() {
        Rig rig = new Rig(
                        "- {name: all, which: {tables: ['*.*']}, what: {watch: [freshness, volume, schema]}, who: pager}")
                .lineage("s.raw>s.mid");
        List<String> keys = List.of("s.mid/volume", "s.mid/schema", "s.raw/freshness");
        assertThat(rig.record(Fixtures.judged(
                        rig.monitor("all"),
                        Rig.START,
                        keys.stream()
                                .map(key -> new Verdict(
                                        new Key(List.of("table", "check"), List.of(key.split("/", 2))),
                                        Verdict.Status.BREACH,
                                        Severity.CRITICAL,
                                        null,
                                        () -> Evidence.of("bad")))
                                .toList())))
                .containsExactlyInAnyOrder("trigger pager s.raw/freshness", "trigger pager s.mid/schema");
    }
}
