package dev.belfry.engine.alerting.alert;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupingTest {
    private static String[] keys(int count) {
        return IntStream.range(0, count).mapToObj(i -> "k" + i).toArray(String[]::new);
    }

    @Test
    void keysThatFireTogetherShareAChatMessageButNotAPage() {
        Rig rig = new Rig("- {name: deep, who: [pager, chat]}");
        assertThat(rig.see("deep", "a", "b")).containsExactly("trigger pager a", "trigger pager b", "trigger chat a,b");
        assertThat(rig.after("1m").see("deep", "b", "c"))
                .containsExactly("trigger pager c", "trigger chat c", "resolve pager a", "update chat a");
        assertThat(rig.after("1m").see("deep", "c")).containsExactly("resolve pager b", "resolve chat b");
    }

    @Test
    void fiveThousandKeysMakeOneIncidentAndOneChatMessage() {
        Rig rig = new Rig("- {name: deep, who: [pager, chat]}");
        assertThat(rig.see("deep", keys(5000))).containsExactly("trigger pager 5000 keys", "trigger chat 5000 keys");
        assertThat(rig.sent().summary()).startsWith("deep: 5,000 keys, such as [name=k0]");
        assertThat(rig.after("1m").see("deep", keys(1))).containsExactly("update chat 4999 keys");
        assertThat(rig.after("1m").see("deep")).containsExactly("resolve pager k0", "resolve chat k0");
    }

    @Test
    void pastTwentyIncidentsNewKeysShareOneUntilItIsAcknowledged() {
        Rig rig = new Rig("- {name: deep, who: [pager]}");
        assertThat(rig.see("deep", keys(20))).hasSize(20);
        assertThat(rig.after("1m").see("deep", keys(21))).containsExactly("trigger pager k20");
        assertThat(rig.after("1m").see("deep", keys(22))).containsExactly("update pager k21");
        assertThat(rig.acknowledge("deep", "k20")).isEmpty();
        assertThat(rig.acknowledge("deep", "k21")).containsExactly("acknowledge pager k20,k21");
        assertThat(rig.after("1m").see("deep", keys(23))).containsExactly("trigger pager k22");
    }

    @Test
    void noneAndAllOverrideTheDefault() {
        assertThat(new Rig("- {name: deep, who: [chat], group: none}").see("deep", keys(30)))
                .hasSize(30);
        Rig all = new Rig("- {name: deep, who: [pager], group: all}");
        assertThat(all.see("deep", "a:warning", "b:warning")).containsExactly("trigger pager a,b");
        assertThat(all.after("1m").see("deep", "a:warning", "b:warning", "c")).containsExactly("trigger pager c");
    }
}
