package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MutingTest {
    private static final String DEEP = "- {name: deep, who: [pager], labels: {team: data}}";
    private static final String FAMILY = """
            - {name: child, who: [pager], depends_on: [parent]}
            - {name: parent, who: [backup]}
            """;

    @Test
    void aSilenceNeverSwallowsAResolve() {
        Rig rig = new Rig(DEEP);
        rig.see("deep", "a");
        rig.silence(Selector.of("deep"), "1h");
        assertThat(rig.after("1m").see("deep", "a:ok")).containsExactly("resolve pager a");
    }

    @Test
    void whatStillFiresWhenItsSilenceEndsIsDeliveredThen() {
        Rig rig = new Rig(DEEP);
        rig.silence(Selector.of("de*"), "1h");
        assertThat(rig.see("deep", "a", "b")).isEmpty();
        assertThat(rig.after("30m").see("deep", "a")).isEmpty();
        assertThat(rig.after("30m").tickAndRecheck()).containsExactly("trigger pager a");
    }

    @Test
    void silencesPickByKeyAndLabel() {
        Rig rig = new Rig(DEEP);
        rig.silence(new Selector("*", null, Key.of("NAME", "a"), Map.of("team", "data")), "1h");
        assertThat(rig.see("deep", "a", "b")).containsExactly("trigger pager b");
        assertThat(rig.silence(new Selector("*", null, Key.EMPTY, Map.of("team", "web")), "1h"))
                .containsExactly("trigger pager a");
    }

    @Test
    void aLastDayOfTheMonthWindowMutesThatDayAloneInADaylightSavingMonth() {
        String window = "maintenance: [{monitors: ['*'], cron: 0 0 L * *, for: 24h, timezone: America/New_York}]";
        Rig rig = new Rig(window, DEEP);
        assertThat(rig.at("2026-03-31T03:59:00Z").see("deep", "a")).containsExactly("trigger pager a");
        assertThat(rig.at("2026-03-31T04:00:00Z").see("deep", "a", "b")).isEmpty();
        assertThat(rig.at("2026-04-01T03:59:59Z").tick()).isEmpty();
        assertThat(rig.at("2026-04-01T04:00:00Z").tickAndRecheck())
                .containsExactly("trigger pager b", "reminder pager a");
    }

    @Test
    void daysOutsideTheCalendarAreQuiet() {
        Rig rig = new Rig(
                "calendars: {work: {days: [mon, tue, wed, thu, fri]}}", "- {name: deep, who: [pager], calendar: work}");
        assertThat(rig.at("2026-03-07T10:00:00Z").see("deep", "a")).isEmpty();
        assertThat(rig.at("2026-03-08T00:00:00Z").tick()).isEmpty();
        assertThat(rig.at("2026-03-09T00:00:00Z").tickAndRecheck()).containsExactly("trigger pager a");
    }

    @Test
    void aParentMutesTheChildrenThatAgreeWithItAndAreNoMoreSevere() {
        Rig rig = new Rig(FAMILY);
        assertThat(rig.record(rig.judged("child", "a", "b", "c"), rig.judged("parent", "a", "b:warning")))
                .containsExactlyInAnyOrder(
                        "trigger backup a", "trigger backup b", "trigger pager b", "trigger pager c");
    }

    @Test
    void aChildWaitsForAParentThatIsDueWithIt() {
        Rig rig = new Rig(FAMILY);
        assertThat(rig.see("child", "a", "b")).isEmpty();
        assertThat(rig.see("parent", "a")).containsExactly("trigger backup a", "trigger pager b");
    }

    @Test
    void aParentThatNeverAnswersHoldsItsChildOnlyBriefly() {
        Rig rig = new Rig(FAMILY);
        rig.see("child", "a");
        assertThat(rig.after("2m").tick()).containsExactly("trigger pager a");
    }

    @Test
    void aFreedChildIsLookedAtAgainBeforeItPages() {
        Rig rig = new Rig(FAMILY);
        rig.record(rig.judged("child", "a", "b"), rig.judged("parent", "a", "b"));
        assertThat(rig.after("15m").see("parent")).containsExactly("resolve backup a", "resolve backup b");
        assertThat(rig.last().rechecks()).containsExactly(rig.monitor("child").id());
        assertThat(rig.after("1s").see("child", "b")).containsExactly("trigger pager b");
    }

    @Test
    void aSilenceThatStartsLaterMutesOnlyFromThen() {
        Rig rig = new Rig("- {name: deep, who: [pager]}");
        rig.step(machine -> machine.silence(new Silence(
                "s", Selector.of("deep"), "on-call", "freeze", Rig.START.plusSeconds(60), Rig.START.plusSeconds(120))));
        assertThat(rig.see("deep", "a")).containsExactly("trigger pager a");
        assertThat(rig.after("1m").see("deep", "a", "b")).isEmpty();
        assertThat(rig.after("1m").tickAndRecheck()).containsExactly("trigger pager b");
    }

    @Test
    void eachAncestorIsFoundOnceHoweverManyWaysLeadToIt() {
        Rig rig = new Rig("""
                - {name: child, who: [pager], depends_on: [mother, father]}
                - {name: mother, who: [pager], depends_on: [root]}
                - {name: father, who: [pager], depends_on: [root, mother]}
                - {name: root, who: [pager]}
                - {name: stranger, who: [pager]}
                """);

        List<Monitor> ancestors = Ancestors.of(
                rig.monitorIndex().named("child"),
                Set.of("child"),
                names -> names.stream().map(rig::monitor).toList());

        assertThat(ancestors).extracting(Monitor::name).containsExactlyInAnyOrder("mother", "father", "root");
    }
}
