package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.verdict.Evaluation;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FaultsTest {
    private static String monitors(int count) {
        return IntStream.range(0, count)
                .mapToObj("- {name: m%d, who: [pager, chat]}\n"::formatted)
                .collect(Collectors.joining());
    }

    private static List<String> failAll(Rig rig, boolean sourceDown) {
        return rig.record(rig.monitorIndex().names().stream()
                .map(name -> rig.failed(name, sourceDown))
                .toArray(Evaluation[]::new));
    }

    @Test
    void aThousandMonitorsOnADeadSourceMakeOnePage() {
        Rig rig = new Rig(monitors(1000));
        assertThat(failAll(rig, true)).isEmpty();
        assertThat(failAll(rig.after("1m"), true)).containsExactly("trigger ops belfry:source-down");
        assertThat(rig.sent().toString()).doesNotContain("hunter2");
        assertThat(failAll(rig.after("1m"), true)).isEmpty();
        assertThat(rig.after("1m").see("m0")).containsExactly("resolve ops belfry:source-down");
    }

    @Test
    void oneFailureAlertsNobody() {
        Rig rig = new Rig(monitors(1));
        for (boolean sourceDown : List.of(true, false, true, false)) {
            assertThat(failAll(rig.after("1m"), sourceDown)).isEmpty();
            assertThat(rig.after("1m").see("m0")).isEmpty();
        }
    }

    @Test
    void brokenSqlReachesEachDestinationOncePerTable() {
        Rig rig = new Rig(monitors(2));
        failAll(rig, false);
        assertThat(failAll(rig.after("1m"), false))
                .containsExactlyInAnyOrder("trigger pager belfry:monitor-broken", "trigger chat belfry:monitor-broken");
        assertThat(rig.sent().summary()).contains("m0, m1", "queues").doesNotContain("hunter2");
        assertThat(rig.after("1m").see("m0")).isEmpty();
        assertThat(rig.after("1m").record(rig.failed("m1", true))).isEmpty();
        assertThat(rig.reload(monitors(1)))
                .containsExactlyInAnyOrder("resolve pager belfry:monitor-broken", "resolve chat belfry:monitor-broken");
    }

    @Test
    void aValueThatIsNotANumberCountsAsBroken() {
        Rig rig = new Rig("- {name: deep, who: [pager]}");
        rig.see("deep", "a:error");
        assertThat(rig.after("1m").see("deep", "a:error")).containsExactly("trigger pager belfry:monitor-broken");
    }

    @Test
    void aMonitorThatDidNotAskTheSourceNeitherHidesNorEndsItsOutage() {
        Rig rig = new Rig(monitors(2));
        rig.record(rig.failed("m0", true));
        assertThat(rig.after("30s").see("m1")).isEmpty();
        assertThat(rig.after("30s").record(rig.failed("m0", true))).containsExactly("trigger ops belfry:source-down");
        assertThat(rig.after("30s").see("m1")).isEmpty();
        assertThat(rig.after("30s").see("m0")).containsExactly("resolve ops belfry:source-down");
    }

    @Test
    void aSilencedMonitorThatBreaksIsToldOfWhenTheSilenceEnds() {
        Rig rig = new Rig("- {name: deep, who: [pager]}");
        rig.silence(Selector.of("deep"), "1h");
        failAll(rig, false);
        assertThat(failAll(rig.after("1m"), false)).isEmpty();
        assertThat(rig.after("1h").tickAndRecheck()).containsExactly("trigger pager belfry:monitor-broken");
    }

    @Test
    void aSilenceOfOneMonitorHidesNoOtherOnItsTable() {
        Rig rig = new Rig(monitors(2));
        rig.silence(Selector.of("m0"), "1h");
        failAll(rig, false);
        assertThat(failAll(rig.after("1m"), false)).hasSize(2);
    }

    @Test
    void aThousandBrokenTablesMakeOnePageAndOneMessage() {
        Rig rig = new Rig(IntStream.range(0, 1000)
                .mapToObj(i -> "- {name: m%d, which: {table: t%d}, who: [pager, chat]}\n".formatted(i, i))
                .collect(Collectors.joining()));
        failAll(rig, false);
        assertThat(failAll(rig.after("1m"), false))
                .containsExactlyInAnyOrder("trigger pager 1000 keys", "trigger chat 1000 keys");
        assertThat(rig.sent().summary()).endsWith("(and 999 more like it)");
    }

    @Test
    void oneBlipThatTwoSchedulesMeetAlertsNobody() {
        Rig rig = new Rig(monitors(2));
        rig.record(rig.failed("m0", true));
        assertThat(rig.after("1s").record(rig.failed("m1", true))).isEmpty();
    }

    @Test
    void aSilenceThatIsEndedEarlyLetsABrokenMonitorPageAtOnce() {
        Rig rig = new Rig("- {name: deep, who: [pager]}");
        rig.silence(Selector.of("deep"), "1h");
        failAll(rig, false);
        failAll(rig.after("1m"), false);

        assertThat(rig.silence(Selector.of("deep"), "0s")).containsExactly("trigger pager belfry:monitor-broken");
    }
}
