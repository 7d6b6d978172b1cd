package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code belfry test} on tables that are created, altered and dropped. */
class WatchRuleTestsTest {
    private Cli cli;

    @BeforeEach
    void start(@TempDir Path home) {
        cli = new Cli(home)
                .file(
                        "belfry.yaml",
                        "sources: {db: {type: postgres, url: 'jdbc:postgresql://127.0.0.1:9/none'}}\ndestinations: {pager: {type: log}}")
                .file("rules/r.yaml", """
                        monitors:
                          - {name: all, which: {tables: ["raw.*"]}, what: {watch: [freshness, volume, schema]}, who: [pager], repeat: never}
                          - {name: negative, which: {tables: ["raw.*"]}, what: {sql: amount < 0}, who: [pager]}
                        """);
    }

    @Test
    void eachCheckCanBeTested() {
        Cli.Ran ran = cli.file("rules/r.test.yaml", """
                monitors: [all]
                tests:
                  - name: schema
                    tables: {raw.a: [{id: 1, amount: 5}], raw.b: [{id: 1}]}
                    timeline:
                      - {at: +1h, alter: {raw.a: {note: text}}}
                      - {at: +2h, alter: {raw.a: {amount: drop}}}
                      - {at: +3h, acknowledge: true}
                      - {at: +4h, drop: raw.b}
                      - {at: +5h, create: {raw.b: [{id: 2, more: x}], raw.c: [{id: 1}]}}
                      - {at: +6h, create: {raw.c: [{id: one}]}}
                    expect:
                      - {at: +2h, trigger: pager, key: {table: raw.a, check: schema}, says: "amount (number) is missing"}
                      - {at: +3h, acknowledge: pager}
                      - {at: +3h15m, resolve: pager}
                      - {at: +4h15m, trigger: pager, key: {table: raw.b}, says: gone}
                      - {at: +5h, resolve: pager}
                      - {at: +6h, trigger: pager, key: {table: raw.c}}
                  - name: volume
                    tables: {raw.a: [{id: 1, $times: 200}]}
                    timeline: [{at: +1h, replace: {raw.a: [{id: 1}]}}]
                    expect: [{at: +1h15m, trigger: pager, key: {check: volume}}]
                  - name: a nightly load that keeps coming
                    to: +3d
                    tables: {raw.a: [{_loaded_at: -478h, $every: 1d, $times: 23}]}
                    expect: []
                  - name: and one that stops
                    to: +3d
                    tables: {raw.a: [{_loaded_at: -478h, $every: 1d, $times: 21}]}
                    timeline: [{at: 0, silence: 4d}]
                    expect: [{at: +1d, status: ok, key: {check: freshness}}, {at: +36h, status: breach, key: {check: freshness}}]
                  - name: an instance for each table
                    monitors: [negative]
                    tables: {raw.a: [{amount: -1}], raw.b: [{id: 1}]}
                    expect: [{at: 0, trigger: pager, key: {table: raw.a}}]
                """).run("test");

        assertThat(ran.exit()).as(ran.out() + ran.err()).isEqualTo(Exit.FINE);
    }

    @Test
    void aStepOnATableThatIsNotThereIsRefused() {
        Cli.Ran ran = cli.file("rules/r.test.yaml", """
                tests:
                  - name: slip
                    tables: {raw.a: [{id: 1}]}
                    timeline: [{at: +1h, drop: raw.aa}, {at: +1h, alter: {raw.a: {di: drop}}}]
                    to: +2h
                    expect: []
                """).run("test");

        assertThat(ran.out() + ran.err()).contains("there is no table raw.aa", "unknown column \"di\"");
    }
}
