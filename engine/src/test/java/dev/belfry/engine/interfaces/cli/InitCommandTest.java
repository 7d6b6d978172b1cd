package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.source.TestPostgres;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
    @TempDir
    Path home;

    @Test
    void theStarterPassesItsTestAndHasOneLateTenant() {
        Cli cli = new Cli(home.resolve("new/folder"));

        assertThat(cli.run("init").out()).contains("belfry.yaml", "belfry suggest job_runs");
        assertThat(cli.run("check").exit()).isEqualTo(Exit.FINE);
        assertThat(cli.run("test").err()).contains("1 passed, 0 failed");
        assertThat(cli.run("eval").out().lines().filter(line -> line.startsWith("breach")))
                .singleElement()
                .asString()
                .contains("tenant=initech");
    }

    @Test
    void whatIsSuggestedForTheSampleLoadsBesideTheStarterRule() {
        Cli cli = new Cli(home);
        cli.run("init");
        cli.file("rules/job-runs.yaml", cli.run("suggest", "job_runs").out());

        assertThat(cli.run("check", "--connect").exit()).isEqualTo(Exit.FINE);
        assertThat(cli.run("eval", "job-runs-*").out()).contains("job-runs-ingest-late", "job-runs-failed");
        assertThat(cli.run("suggest", "job_runs", "--source", "smaple").err()).contains("try \"sample\"");
    }

    @Test
    void nothingIsWrittenIfAnyFileIsInTheWay() {
        Cli.Ran ran = new Cli(home).file("rules/ingest.yaml", "mine").run("init", home.toString());

        assertThat(ran.exit()).isEqualTo(Exit.BAD_USAGE);
        assertThat(ran.err()).contains("ingest.yaml exists, so nothing was written");
        assertThat(home.resolve("rules/ingest.yaml")).hasContent("mine");
        assertThat(home.resolve("belfry.yaml")).doesNotExist();
    }

    @Test
    void aUrlGivesOneRuleThatWatchesEveryTableAndKeepsThePasswordApart() throws IOException {
        String jdbc = TestPostgres.newDatabase();
        TestPostgres.execute(
                jdbc, "create table orders (id int); create schema raw; create view raw.\"A b\" as select 1 n");
        Cli cli = new Cli(home);

        cli.run(
                "init",
                "--url",
                jdbc.replaceFirst("jdbc:postgresql://(.*)\\?.*", "postgres://postgres:p%40ss+w@rd@$1"));

        assertThat(home.resolve("belfry.yaml")).content().doesNotContain("ss+w");
        assertThat(home.resolve("secrets/warehouse-password")).hasContent("p@ss+w@rd");
        assertThat(cli.run("check", "--connect").exit()).isEqualTo(Exit.FINE);
        assertThat(cli.run("coverage").out().lines().map(line -> line.replaceAll("  +", "|")))
                .anyMatch(line -> line.startsWith("learning|public.orders|0|every-table|volume, schema|"))
                .anyMatch(line -> line.startsWith("watched|raw.A b|every-table|schema|"));
        assertThat(new Cli(home.resolve("other"))
                        .run("init", "--url", "oracle://u:secret@h/d")
                        .err())
                .contains("postgresql://")
                .doesNotContain("secret");
    }

    @Test
    void aRepositoryKeepsItsGitignore() {
        Cli.Ran ran = new Cli(home).file(".gitignore", "mine").run("init");

        assertThat(ran.out()).contains("add /state/ to it");
        assertThat(home.resolve(".gitignore")).hasContent("mine");
    }

    @Test
    void theCommentedExamplesAreValid() throws IOException {
        Cli cli = new Cli(home);
        cli.run("init");
        String uncommented = Files.readString(home.resolve("belfry.yaml")).replaceAll("(?m)^  # (?! *[A-Z])", "  ");

        assertThat(ConfigReader.read(Files.writeString(home.resolve("all.yaml"), uncommented), name -> null)
                        .sources())
                .containsOnlyKeys("sample", "app", "warehouse");
    }
}
