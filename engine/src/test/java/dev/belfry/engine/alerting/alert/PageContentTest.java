package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.notifiers.Notification;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Severity;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a page carries besides its summary, and what a resolve must no longer claim. */
class PageContentTest {

    @Test
    void aPageHasTheValueTheRowsAndTheAdviceAndItsResolveHasNone() {
        Rig rig = new Rig("- {name: deep, who: [pager], description: Restart the consumer, runbook: Binder 3}");
        var rows = new Evidence.Table("Rows", List.of("depth"), List.of(List.of("50")));
        var evidence = new Evidence("it is 50", "50", "10", Evidence.Band.NONE, null, null, List.of(rows));
        var breach = new Verdict(
                Key.of("name", "a"), Verdict.Status.BREACH, Severity.CRITICAL, new BigDecimal(50), () -> evidence);

        rig.record(Fixtures.judged(rig.monitor("deep"), Rig.START, List.of(breach)));
        Notification page = rig.sent();
        assertThat(page.source()).isEqualTo("db");
        assertThat(page.description()).isEqualTo("Restart the consumer");
        assertThat(page.facts()).containsExactly(new Notification.Fact("Runbook", "Binder 3"));
        assertThat(page.items().get(0).value()).isEqualByComparingTo("50");
        assertThat(page.tables()).containsExactly(new Notification.Table("Rows", rows.columns(), rows.rows()));

        rig.acknowledge("deep", "a");
        rig.after("90m").see("deep", "a:ok");
        Notification resolve = rig.sent();
        assertThat(resolve.description()).isNull();
        assertThat(resolve.items().get(0).value()).isNull();
        assertThat(resolve.tables()).isEmpty();
        assertThat(resolve.facts())
                .contains(
                        new Notification.Fact("Lasted", "1h 30m"), new Notification.Fact("Acknowledged by", "on-call"));
    }

    @Test
    void aReminderDoesNotSayThatWhatIsOverIsStillFiring() {
        Rig rig = new Rig("- {name: deep, who: [pager], until: acknowledged, repeat: 1h}");
        rig.see("deep", "a");

        rig.after("1h").see("deep", "a");
        assertThat(rig.sent().summary()).startsWith("Still firing: ");
        rig.after("1h").see("deep", "a:ok");
        assertThat(rig.sent().summary()).startsWith("Not yet acknowledged: ");
    }

    @Test
    void aChatThreadSaysHowManyKeysAreLeft() {
        Rig rig = new Rig("- {name: deep, who: [chat]}");
        rig.see("deep", "a", "b", "c");
        rig.after("1m").see("deep", "a:ok", "b", "c");

        assertThat(rig.sent().summary()).startsWith("Partly resolved, 2 keys still firing: deep [name=a]");
    }

    @Test
    void aPageLinksToItsAlertAndAMessageOfSeveralToTheirMonitor() {
        Rig rig = new Rig("web: {url: 'https://belfry.example.com'}", "- {name: deep, who: [chat]}");
        String monitor = "https://belfry.example.com/monitors/deep";

        rig.see("deep", "a");
        String alert = Alert.idOf(rig.monitor("deep").id(), Key.of("name", "a"));
        assertThat(rig.sent().links())
                .containsExactly(new Notification.Link("Open in Belfry", monitor + "/alerts/" + alert));
        rig.after("1m").see("deep", "a", "b", "c");
        assertThat(rig.sent().links()).containsExactly(new Notification.Link("Open in Belfry", monitor));
    }

    @Test
    void anAuthorsSummaryDoesNotHideWhatWasSeen() {
        Rig rig = new Rig("- {name: deep, who: [pager], summary: The queue is stuck}");
        rig.see("deep", "a");

        assertThat(rig.sent().facts()).containsExactly(new Notification.Fact("Seen", "it is critical"));
    }
}
