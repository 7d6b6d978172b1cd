package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code init} and {@code suggest} on a log file. */
class LogFileCommandsTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            192.0.2.7 - - [01/Mar/2024:11:%02d:00 +0000] "GET /a HTTP/1.1" 503 5 "-" "x"         | format: combined | silent error-rate server-errors
            2024-03-01T11:%02d:00Z web1 sshd[7]: error: lost                                     | format: syslog   | silent new-error
            ts=2024-03-01T11:%02d:00Z level=error service=api msg="lost it"                      | format: logfmt   | silent error-rate new-error
            {"@timestamp":"2024-03-01T11:%02d:00Z","log.level":"error","message":"lost"}         | format: jsonl    | silent error-rate new-error
            {"time":17092940%02d000,"level":50,"msg":"lost"}                                     | format: jsonl    | silent error-rate new-error
            2024-03-01 11:%02d:00,123 [main] ERROR shop.Cart - lost it, again                    | (?<level>TRACE   | silent error-rate new-error
            2024/03/01 11:%02d:00 [error] 7#7: connect() failed                                  | (?<level>[a-z]   | silent error-rate new-error
            ERROR worker %d lost its lease                                                       | format: lines    | errors
            """)
    void initRecognisesALogAndItsMonitorsRun(String line, String entry, String monitors) throws IOException {
        Path log = Files.write(
                home.resolve("app.log"),
                IntStream.range(0, 60).mapToObj(line::formatted).toList());
        Cli cli = new Cli(home.resolve("monitoring"));

        Cli.Ran wrote = cli.run("init", log.toString());
        Cli.Ran evaluated = cli.run("eval", "--json");

        assertThat(wrote.out()).as(wrote.err()).contains(entry);
        assertThat(cli.run("check").out()).doesNotContain("warning:");
        assertThat(evaluated.exit()).as(evaluated.out() + evaluated.err()).isIn(Exit.FINE, Exit.ALERTS);
        assertThat(Pattern.compile("name: app-(\\S+)")
                        .matcher(wrote.out())
                        .results()
                        .map(name -> name.group(1)))
                .containsExactly(monitors.split(" "));
    }

    @Test
    void suggestPrintsTheEntryAboveARuleFileForTheConfiguration() throws IOException {
        Path log = Files.writeString(
                home.resolve("api.log"), "ts=2024-03-01T09:00:00Z level=info\nts=2024-03-01T11:00:00Z level=info\n");
        Cli cli = new Cli(home).file("belfry.yaml", """
                sources: {files: {type: duckdb, tables: {api: {path: api.log, format: logfmt}}}}
                destinations: {team: {type: log}}
                """);

        Cli.Ran ran = cli.run("suggest", log.toString());

        assertThat(ran.out()).contains("#     files:", "#           format: logfmt", "who: [team]", "max_age: 6h");
        assertThat(cli.file("rules/api.yaml", ran.out()).run("eval").exit()).isEqualTo(Exit.FINE);
    }

    @Test
    void aRuleTestGivesDottedKeysAsColumns() {
        Cli.Ran ran = new Cli(home)
                .file("belfry.yaml", "sources: {logs: {type: duckdb}}\ndestinations: {team: {type: log}}\n")
                .file("rules/a.yaml", """
                        monitors: [{name: m, which: {table: app, by: {file: log.origin.file}}, what: {sql: log.level = 'error'}, who: team}]
                        """)
                .file("rules/a.test.yaml", """
                        tests:
                          - name: an error pages
                            tables: {app: [{log.level: error, log.origin.file: a}, {log.level: info, log.origin.file: b}]}
                            expect: [{at: +0s, trigger: team, key: {file: a}}]
                        """)
                .run("test");

        assertThat(ran.exit()).as(ran.out()).isEqualTo(Exit.FINE);
    }

    @Test
    void serverErrorsCountsOnlyErrorsUnderAMonitorsOwnWhere() {
        Cli.Ran ran = new Cli(home)
                .file("belfry.yaml", "sources: {logs: {type: duckdb}}\ndestinations: {team: {type: log}}\n")
                .file("rules/a.yaml", """
                        monitors: [{name: m, use: logs/server-errors, with: {max: 0}, which: {table: access, where: path <> '/ping'}, who: team}]
                        """)
                .file("rules/a.test.yaml", """
                        tests:
                          - name: only the error pages
                            tables:
                              access:
                                - {path: /cart, status: 200, time: -1m}
                                - {path: /ping, status: 500, time: -1m}
                                - {path: /pay, status: 500, time: -1m}
                            expect: [{at: +0s, trigger: team, key: {path: /pay}}]
                        """)
                .run("test");

        assertThat(ran.exit()).as(ran.out()).isEqualTo(Exit.FINE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "%s.25", "%s000", "%s000.5", "%s000000", "%s000000001"})
    void aNumberIsAnEpochTimeInTheUnitOfItsSize(String spelling) {
        long now = Cli.NOW.getEpochSecond();
        Cli cli = withTimes(LongStream.of(3601, 3600, 1, 0).mapToObj(age -> spelling.formatted(now - age)));

        assertThat(cli.run("eval", "--json").json().get(0).get("value").asInt()).isEqualTo(2);
    }

    @Test
    void aDateThatIsWrittenAsANumberIsNoEpochTime() {
        assertThat(withTimes(Stream.of("20240301")).run("eval").out()).contains("`time` must be a timestamp");
    }

    @Test
    void aRotationThatNoMonitorReachesIsNotRead() throws IOException {
        Cli cli = withTimes(Stream.of(String.valueOf(Cli.NOW.getEpochSecond() - 1)))
                .file("app.jsonl.1", "{\"ts\": \"ruins the type\"}\n".repeat(5));
        Files.setLastModifiedTime(home.resolve("app.jsonl.1"), FileTime.from(Cli.NOW.minus(Duration.ofDays(3))));

        assertThat(cli.run("eval").exit()).isEqualTo(Exit.FINE);
        assertThat(cli.run("eval", "--at", "-2d").exit()).isNotEqualTo(Exit.FINE);
    }

    private Cli withTimes(Stream<String> times) {
        return new Cli(home)
                .file(
                        "belfry.yaml",
                        "sources: {logs: {type: duckdb, tables: {app: app.jsonl}}}\ndestinations: {team: {type: log}}\n")
                .file("app.jsonl", times.map("{\"ts\": %s}\n"::formatted).collect(Collectors.joining()))
                .file(
                        "rules/a.yaml",
                        "monitors: [{name: m, which: {table: app, time: ts}, what: {measure: count(*), window: 1h, above: 9}, who: team}]");
    }

    @Test
    void aMissingOrEmptyFileIsNamed() throws IOException {
        Cli cli = new Cli(home);
        assertThat(cli.run("suggest", home + "/none.log").err()).contains("no file");
        assertThat(cli.run("init", home + "/none.log").err()).contains("no file");
        assertThat(cli.run("init", Files.createFile(home.resolve("a.log")).toString())
                        .err())
                .contains("is empty");
    }
}
