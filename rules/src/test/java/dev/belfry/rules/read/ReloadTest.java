package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.Severity;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
    private static final String BROKEN = "monitors: [";

    @TempDir
    Path folder;

    @Test
    void aBrokenFileKeepsItsLastGoodTextWhileOthersChange() {
        Loaded loaded =
                reload(Map.of("a", rule("a1"), "b", rule("b1")), Map.of("a", BROKEN, "b", rule("b2"), "c", BROKEN));

        assertThat(names(loaded)).containsExactly("a1", "b2");
        assertThat(loaded.errors()).extracting(Problem::file).containsExactly("a", "c");
        assertThat(loaded.accepted()).isEqualTo(Map.of("a", rule("a1"), "b", rule("b2")));
    }

    @Test
    void anEmptiedFileIsHalfWrittenButADeletedOneIsGone() {
        Loaded loaded = reload(
                Map.of("a", rule("a1"), "b", rule("b1"), "c", rule("c1")),
                Map.of("a", "\n", "c", "monitors: []", "new", ""));

        assertThat(names(loaded)).containsExactly("a1");
        assertThat(loaded.errors()).singleElement().asString().startsWith("a:1:1: the file is empty");
    }

    @Test
    void aNameClashIsTheFaultOfTheFileThatChanged() {
        Loaded loaded = reload(Map.of("z", rule("same")), Map.of("a", rule("same"), "z", rule("same")));

        assertThat(loaded.accepted()).containsOnlyKeys("z");
        assertThat(loaded.errors()).singleElement().asString().startsWith("a:").contains("already used at z:3");
    }

    @Test
    void aChangeThatClosesACycleIsSetAside() {
        String upstream = rule("up");
        String downstream = rule("down") + "    depends_on: up\n";
        Loaded loaded = reload(
                Map.of("a", upstream, "b", downstream),
                Map.of("a", upstream + "    depends_on: down\n", "b", downstream));

        assertThat(loaded.accepted()).isEqualTo(Map.of("a", upstream, "b", downstream));
        assertThat(loaded.errors()).extracting(Problem::file).containsExactly("a");
    }

    @Test
    void aMonitorKeepsRunningWhenWhatItDependsOnIsDeleted() {
        String downstream = rule("down") + "    depends_on: up\n";
        Loaded loaded = reload(Map.of("a", rule("up"), "b", downstream), Map.of("b", downstream));

        assertThat(names(loaded)).containsExactly("down");
        assertThat(loaded.errors()).singleElement().asString().contains("unknown monitor \"up\"");
    }

    @Test
    void aTemplateThatIsBrokenOrDeletedDoesNotTakeDownItsUsers() {
        String template = "templates: {name: t, what: {sql: x}}";
        Map<String, String> before = Map.of("t", template, "user", Estate.file("use: t"));

        for (String changed : List.of(BROKEN, template.replace("x", "x)"), "monitors: []")) {
            assertThat(reload(before, Map.of("t", changed, "user", before.get("user")))
                            .accepted())
                    .isEqualTo(before);
        }
        assertThat(names(reload(before, Map.of("user", before.get("user"))))).containsExactly("m");
        assertThat(reload(before, Map.of("t", BROKEN, "user", before.get("user")))
                        .errors())
                .extracting(Problem::file)
                .containsExactly("t");
    }

    @Test
    void whenTheConfigurationBreaksOneMonitorTheRestOfItsFileRuns() {
        Map<String, String> files = Map.of("a", rule("a1") + "  - {name: a2, what: {sql: x}, who: removed}\n");

        assertThat(names(reload(files, files))).containsExactly("a1");
    }

    @Test
    void aMissingFolderOrUnreadableFileDeletesNothing() throws IOException {
        Map<String, String> lastGood = Map.of("a.yaml", rule("a1"), "team/b.yaml", rule("b1"));
        Files.write(folder.resolve("a.yaml"), new byte[] {'#', (byte) 0xE9, '\n'});
        Files.createSymbolicLink(folder.resolve("team"), folder.resolve("unmounted"));

        for (Path scanned : List.of(folder, folder.resolve("missing"))) {
            Loaded loaded = Estate.READER.read(RuleFiles.scan(scanned), lastGood);
            assertThat(loaded.accepted()).isEqualTo(lastGood);
            assertThat(loaded.errors()).isNotEmpty();
        }
    }

    @Test
    void seesEachFileOfAConfigMapOnceAndListsTestsApart() throws IOException {
        Path version = Files.createDirectory(folder.resolve("..2027_01_01"));
        Files.writeString(version.resolve("a.yaml"), rule("a1"));
        Files.createSymbolicLink(folder.resolve("..data"), version);
        Files.createSymbolicLink(folder.resolve("a.yaml"), Path.of("..data/a.yaml"));
        Path team = Files.createDirectory(folder.resolve("team"));
        for (String name : List.of("B.YML", "b.test.yaml", ".b.yaml.draft", "notes.txt")) {
            Files.writeString(team.resolve(name), "");
        }

        RuleFiles files = RuleFiles.scan(folder);

        assertThat(files.rules()).containsOnlyKeys("a.yaml", "team/B.YML");
        assertThat(files.tests()).containsOnlyKeys("team/b.test.yaml");
        assertThat(files.unreadable()).isEmpty();
        assertThat(RuleFiles.scan(folder)).isEqualTo(files);
    }

    @Test
    void aFileReadsTheSameHoweverAnEditorSavedIt() throws IOException {
        String clean = Estate.file("what:\n  sql: |\n    a = 'é'\n    and b\nseverity: warning");
        String windows = "\uFEFF" + clean.replace("\n", "\r\n");

        for (String saved : List.of(windows, clean.replace("é", "e\u0301"))) {
            Files.writeString(folder.resolve("rules.yaml"), saved);
            assertThat(Estate.READER.read(RuleFiles.scan(folder), Map.of()).strict())
                    .isEqualTo(Estate.rules(clean));
        }
        assertThat(Estate.monitor("What: {SQL: x}\nSeverity: WARNING").severity())
                .isEqualTo(Severity.WARNING);
    }

    @Test
    void aNameIsTheSameHoweverItsAccentsAreStored() {
        var reader = new RuleReader(Estate.config("""
        operators: [e\u0301quipe]
        sources: {db: {type: duckdb, allowed_destinations: e\u0301quipe}}
        destinations: {e\u0301quipe: {type: log}}
        """, Map.of()));
        String rule = "monitors: {name: e\u0301te\u0301 हिंदी, which: {table: t}, what: {sql: x}, who: équipe}";

        assertThat(reader.read(RuleFiles.of(Map.of("a.yaml", rule)), Map.of())
                        .strict()
                        .monitors())
                .extracting(Monitor::name)
                .containsExactly("été हिंदी");
    }

    @Test
    void anotherEncodingIsRefusedWithTheFix() throws IOException {
        Files.writeString(folder.resolve("a.yaml"), "monitors: []", StandardCharsets.UTF_16);

        assertThat(RuleFiles.scan(folder).unreadable().get("a.yaml").cause()).endsWith("save it as UTF-8");
    }

    @Test
    void refusesMoreLinesOrEntriesThanAnyFolderNeeds() {
        assertThat(Estate.problems("\n".repeat(1_000_001)))
                .singleElement()
                .asString()
                .contains("1,000,000 lines");
        assertThat(Estate.problems("monitors:\n" + "- a\n".repeat(100_001)))
                .singleElement()
                .asString()
                .contains("100,000");
    }

    @Test
    void refusesAHugeFileUnread() throws IOException {
        Files.write(folder.resolve("huge.yaml"), new byte[16 * 1024 * 1024 + 1]);

        assertThat(RuleFiles.scan(folder).unreadable().get("huge.yaml").cause()).contains("larger than 16 MB");
    }

    private static String rule(String name) {
        return Estate.file("what: {sql: x}").replace("name: m", "name: " + name);
    }

    private static Loaded reload(Map<String, String> lastGood, Map<String, String> now) {
        return Estate.READER.read(RuleFiles.of(now), lastGood);
    }

    private static List<String> names(Loaded loaded) {
        return loaded.rules().monitors().stream().map(Monitor::name).toList();
    }
}
