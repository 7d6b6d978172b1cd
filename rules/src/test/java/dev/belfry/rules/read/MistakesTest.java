package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.model.Monitor;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest {
    @Test
    void reportsEveryMistakeOnceWithItsPlaceAndFix() {
        assertThat(Estate.problems("""
                monitors:
                  - name: slow
                    which: {source: db, table: runs}
                    what:
                      measure: max(seconds)
                      abvoe: 600
                    who: [oncal]
                    for: 24
                    who: [chat]
                """))
                .containsExactly(
                        "rules.yaml:6:7: unknown key \"abvoe\"; try \"above\"",
                        "rules.yaml:7:11: unknown destination \"oncal\"; try \"oncall\"",
                        "rules.yaml:8:10: \"24\" has no unit; write 24s, 24m, 24h or 24d",
                        "rules.yaml:9:5: \"who\" is already set on line 7; keep one of the two");
    }

    /** In the keys, " // " stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            what: {sql: x} // owner: #billing => 5:11: a "#" after a space starts a comment
            what: {sql: x} // who: [chat, #billing] // for: 1m => starts a comment
            what: {sql: x} // cron: */5 * * * * => 5:11: a value that starts with "*" needs quotes
            what: //   measure: max(s) //   above: > 5 => starts with ">" needs quotes
            what: //   java: !row.isNull("a") => starts with "!" needs quotes
            what: {sql: x} // \tfor: 1m => does not allow a tab
            what: {sql: x} // for:\u00A01m // every: 1m => 5:9: this is a no-break space
            what: //   measure:\u00A0max(s) //   above: 1 => 5:15: this is a no-break space
            what: {sql:\u00A0x} => 4:16: this is a no-break space
            what: // \u00A0\u00A0sql: x => 5:5: this is a no-break space
            what: {freshness: ${age}} => needs quotes around it, as in "${name}"
            what: //   sql: "order" = 5 => text follows the closing quote
            what: {sql: x} // who: [chat:#general] => may not post to "#general"
            what: {sql: x} // summary: Late: act now => unexpected ":"
            what: {sql: "x} => this quote is never closed
            what: {measure: coalesce(a, 0), above: 1} => a value that holds a comma
            what: {sql: x} // window: 1h => "window" belongs under "what"
            what: {sql: x} // no_data: alrt => try "alert"
            what: {sql: x} // timezone: Europe/Pariss => try Europe/Paris
            what: {sql: x} // every: 1m // cron: 0 * * * * => "every" and "cron" do not go together
            what: {sql: x, freshness: 1h} => do not go together
            what: {sql: x, above: 1} => "above" does not go with "sql"
            what: {measure: count(*)} => a measure needs a limit
            what: {measure: count(*), above: 1, below: 5} => every value would be a breach
            what: {measure: count(*), above: 10m} => "10m" is not a number
            what: {freshness: 1h} => add "time" under "which"
            what: {sql: x, window: 1h} => add "time" under "which"
            which: {time: ts} // what: {sql: x} => "window" is missing
            which: {time: ts} // what: {measure: count(*), per: 7h, anomaly: both} => divide a day evenly
            which: {time: ts} // what: {measure: count(*), per: 1d, baseline: 12h} => from 1 to 100,000 periods
            which: {time: ts} // what: {slo: {freshness: 1h, objective: 0.95}} => not a percentage
            which: {time: ts} // what: {measure: count(*), per: 10s, anomaly: both} => must be 1m or more
            which: {expect: [a]} // what: {sql: x} => it needs "by"
            which: {by: [a, b], expect: [x]} // what: {sql: x} => exactly the names of "by"
            which: {query: delete from runs} // what: {sql: x} => can only read
            which: {query: drop table runs} // what: {sql: x} => must start with SELECT or WITH
            which: {query: select 1; select 2} // what: {sql: x} => only one statement
            which: {table: runs where 1=1} // what: {sql: x} => not the name of a table
            which: {where: a) or (b} // what: {sql: x} => has no "(" before it
            which: {where: "a = '${HOME}'"} // what: {sql: x} => never from the environment
            which: {where: "ts < ${now}"} // what: {sql: x} => work only in the query
            which: {source: admin} // what: {sql: x} => only actions may use it
            which: {source: stage-*} // what: {sql: x} => unknown source "stage-*"
            which: {source: prod-eu} // what: {sql: x} // who: chat => may not send to chat
            what: {sql: x} // who: "chat:#general" => may not post to "#general"
            what: {sql: x} // who: "hook:#data" => has one channel
            what: {sql: x} // who: "mail:ana@example.com.example.org" => may not send to example.com.example.org
            what: {sql: x} // who: "mail:a@example.org,b@example.com" => is not one mail address
            what: {sql: x} // who: mail => has no "to"
            what: {sql: x} // escalate: {after: 1h, who: "chat:#general"} => may not post
            what: {sql: x} // who: {warning: chat} => can alert as critical, and nobody would hear
            what: {sql: x} // who: [] => nobody would hear
            what: {sql: x} // depends_on: upstream => unknown monitor "upstream"
            what: {sql: x} // depends_on: m => could mute each other
            what: {sql: x} // then: {run: restrat} => try "restart"
            what: {sql: x} // then: {run: restart} => add tenant to "by"
            what: {sql: x} // calendar: weekday => try "weekdays"
            what: {sql: x} // use: checks/nul-rate => try "checks/null-rate"
            what: //   java: System.getenv("HOME") != null => getenv
            what: {sql: x} // summary: ${valeu} is high => warning: ${valeu} will be shown as typed
            what: {measure: max(s), above: {warning: 9, critical: 5}} => warning: the limit of the higher severity is reached first
            which: {time: ts} // what: {measure: max(s), window: 5m, above: 1} // every: 1h => warning: runs are up to 1h apart
            which: {time: ts} // what: {measure: max(s), window: 1d, above: 1} // cron: 0 8 * * 1-5 => warning: runs are up to 3d apart
            """)
    void explains(String keys, String message) {
        assertThat(Estate.problems(Estate.file(keys.replace(" // ", "\n"))))
                .anySatisfy(problem -> assertThat(problem).contains(message));
    }

    @Test
    void aWrongSourceHidesNoOtherMistakeAndInventsNone() {
        assertThat(Estate.problems(
                        Estate.file("which: {source: bd}\nwhat: {sql: x)}\nwho: chat\nfor_each: {query: select 1}")))
                .hasSize(2);
    }

    @Test
    void refusesMoreMonitorsThanItCanRun() {
        String sources = IntStream.range(0, 101)
                .mapToObj(i -> "  s" + i + ": {type: duckdb}\n")
                .collect(Collectors.joining());
        String monitors =
                IntStream.range(0, 1000).mapToObj(i -> "  - name: m" + i + "\n").collect(Collectors.joining());
        RuleReader reader =
                new RuleReader(Estate.config("destinations: {log: {type: log}}\nsources:\n" + sources, Map.of()));
        String file = "defaults: {which: {source: '*', table: t}, what: {sql: x}, who: log}\nmonitors:\n" + monitors;

        Map<String, String> before =
                Map.of("z", "monitors: [{name: old, which: {source: s0, table: t}, what: {sql: x}, who: log}]");

        Loaded loaded = reader.read(RuleFiles.of(Map.of("a", file, "z", before.get("z"))), before);

        assertThat(loaded.errors()).singleElement().asString().startsWith("a:").contains("more than 100,000 monitors");
        assertThat(loaded.rules().monitors()).extracting(Monitor::name).containsExactly("old");
    }

    @Test
    void refusesASecondDocumentButNotAClosingRule() {
        assertThat(Estate.problems("---\nmonitors: []\n---\n")).isEmpty();
        assertThat(Estate.problems("monitors: []\n---\nmonitors: []\n"))
                .singleElement()
                .asString()
                .startsWith("rules.yaml:2:1: a second document");
    }

    @Test
    void refusesARepeatedSection() {
        assertThat(Estate.problems("monitors: []\nMonitors: []\n"))
                .singleElement()
                .asString()
                .startsWith("rules.yaml:2:1: \"Monitors\" is already set on line 1");
    }

    @Test
    void refusesFilesThatWouldExhaustMemory() {
        StringBuilder aliases = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 40; i++) {
            aliases.append("a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1));
        }

        assertThat(Estate.problems(aliases.toString()))
                .singleElement()
                .asString()
                .contains("more than 1,000,000 values");
        assertThat(Estate.problems("[".repeat(10_000)))
                .singleElement()
                .asString()
                .contains("more than 32 deep");
        assertThat(Estate.problems("a: " + "x".repeat(1_000_001)))
                .singleElement()
                .asString()
                .contains("line is longer");
    }
}
