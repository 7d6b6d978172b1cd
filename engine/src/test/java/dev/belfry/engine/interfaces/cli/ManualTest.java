package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.replay.ruletest.TestFiles;
import dev.belfry.engine.interfaces.cli.frame.GlobalOptions;
import dev.belfry.engine.support.TestRules;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.Loaded;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/**
 * The README and the pages under docs: their YAML, links and commands.
 *
 * <p>A yaml block's top-level keys say what it is: a test file, a rule file or else a configuration. Rules are read
 * against the page's latest configuration that has both sources and destinations, else against the one in
 * configuration.md; the tutorial's, against what {@code init} writes. Tests are for the latest rules.
 * YAML that is not Belfry's goes in a {@code yml} block.
 */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)[^\\n]*\\n(.*?)^ *```");
    private static final Pattern SPAN = Pattern.compile("`([^`\\n]+)`");
    private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)#\\s]*)(?:#([^)\\s]*))?\\)");
    private static final Pattern COMMAND =
            Pattern.compile("(?m)(?:^|\\$ |[(|&] ?|run: )(?:\\./)?belfry ([a-z]+)\\b([^|&#>\\n]*)");

    @TempDir
    Path home;

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(top.filter(file -> file.endsWith("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyYamlBlockReadsWithoutAWarning(Path page) throws IOException {
        Config config = page.endsWith("tutorial.md")
                ? starter()
                : config(yaml(ROOT.resolve("docs/configuration.md")).get(0));
        RuleSet rules = page.endsWith("tutorial.md") ? TestRules.inFolder(config) : RuleSet.EMPTY;
        for (String yaml : yaml(page)) {
            List<Problem> problems = new ArrayList<>();
            if (hasKey(yaml, "tests")) {
                new TestFiles(config, rules).read(testFileOf(rules), yaml, problems);
            } else if (hasKey(yaml, "monitors|reports|templates|defaults")) {
                Loaded loaded = new RuleReader(config).read(RuleFiles.of(Map.of("rules.yaml", yaml)), Map.of());
                problems.addAll(loaded.problems());
                rules = loaded.rules();
            } else {
                Config read = config(yaml);
                config = read.sources().isEmpty() || read.destinations().isEmpty() ? config : read;
            }
            assertThat(problems).as("%s:%n%s", page, yaml).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyRelativeLinkLeadsSomewhere(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (MatchResult link : LINK.matcher(prose(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            if (!Files.exists(target)
                    || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
                broken.add(link.group());
            }
        }
        assertThat(broken).as(page.toString()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyCommandAndOptionExists(Path page) throws IOException {
        CommandLine belfry = Commands.line(new GlobalOptions(Map.of()), name -> true);
        Stream<String> code = Stream.concat(
                BLOCK.matcher(Files.readString(page)).results().map(block -> block.group(2)),
                SPAN.matcher(prose(page)).results().map(span -> span.group(1)));

        assertThat(code.flatMap(text -> COMMAND.matcher(text).results())
                        .filter(use -> !accepts(belfry.getSubcommands().get(use.group(1)), use.group(2)))
                        .map(MatchResult::group))
                .as(page.toString())
                .isEmpty();
    }

    private static boolean accepts(@Nullable CommandLine command, String arguments) {
        if (command == null) {
            return false;
        }
        List<CommandLine> all = Stream.concat(Stream.of(command), command.getSubcommands().values().stream())
                .toList();
        return Pattern.compile("--[a-z-]+")
                .matcher(arguments)
                .results()
                .allMatch(option ->
                        all.stream().anyMatch(one -> one.getCommandSpec().findOption(option.group()) != null));
    }

    private Config starter() {
        new Cli(home).run("init");
        return ConfigReader.read(home.resolve("belfry.yaml"), name -> null);
    }

    private Config config(String yaml) throws IOException {
        return ConfigReader.read(Files.writeString(home.resolve("example.yaml"), yaml), name -> null);
    }

    private static String testFileOf(RuleSet rules) {
        return rules.monitors().stream()
                .findFirst()
                .map(monitor -> monitor.origin().file().replace(".yaml", ".test.yaml"))
                .orElse("rules.test.yaml");
    }

    private static boolean hasKey(String yaml, String keys) {
        return Pattern.compile("(?m)^(" + keys + "):").matcher(yaml).find();
    }

    private static List<String> yaml(Path page) throws IOException {
        return BLOCK.matcher(Files.readString(page))
                .results()
                .filter(block -> block.group(1).equalsIgnoreCase("yaml"))
                .map(block -> block.group(2).stripTrailing().stripIndent())
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    /** As GitHub makes them from headings. */
    private static List<String> anchors(Path page) throws IOException {
        return prose(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line ->
                        line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
                .toList();
    }
}
