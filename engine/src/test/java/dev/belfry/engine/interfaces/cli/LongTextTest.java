package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries whose rows are few enough, but hold more text than should be kept in memory. */
class LongTextTest {
    private static final String ROWS = "select range as k, repeat('x', 20000) as note from range(3000)";
    private static final String REFUSAL = "the rows hold more than 50,000,000 characters";

    @TempDir
    Path home;

    private Cli cli(String monitors) {
        return new Cli(home).file("rules/a.yaml", "monitors: " + monitors).file("belfry.yaml", """
                sources: {db: {type: duckdb, lineage: {query: "%s"}}}
                destinations: {team: {type: log}}
                """.formatted(ROWS));
    }

    @Test
    void forEachIsRefused() {
        Cli.Ran ran = cli("""
                [{name: m, for_each: {query: "%s", key: [k]}, which: {query: "select ${k} as x"}, what: {sql: x < 0}, who: team}]
                """.formatted(ROWS)).run("eval");

        assertThat(ran.out()).contains(REFUSAL);
    }

    @Test
    void lineageIsRefused() {
        assertThat(cli("[]").run("lineage", "orders").err()).contains(REFUSAL);
    }
}
