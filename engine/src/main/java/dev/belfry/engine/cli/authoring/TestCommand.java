package dev.belfry.engine.cli.authoring;

import dev.belfry.engine.cli.frame.CommandException;
import dev.belfry.engine.cli.frame.Context;
import dev.belfry.engine.cli.frame.Exit;
import dev.belfry.engine.cli.frame.Subcommand;
import dev.belfry.engine.cli.frame.Terminal;
import dev.belfry.engine.replay.RuleTest;
import dev.belfry.engine.replay.Subset;
import dev.belfry.engine.replay.TestFile;
import dev.belfry.engine.replay.TestResult;
import dev.belfry.engine.replay.TestRunner;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.Globs;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.RuleFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

public final class TestCommand implements Subcommand {
    /** @param status passed, failed, or error if the source gave no answer */
    record Result(String name, String file, int line, String status, List<String> differences) {
        boolean passed() {
            return differences.isEmpty();
        }
    }

    @Parameters(paramLabel = "NAME", description = "Test files, or monitors by name or glob. Default: all.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--source",
            paramLabel = "SOURCE",
            description = "Test this source's monitors on the source itself, with the rows inlined.")
    @Nullable
    String source;

    @Option(names = "--junit", paramLabel = "FILE", description = "Also write the results as JUnit XML.")
    @Nullable
    Path junit;

    @Override
    public Exit run(Context context) throws IOException, XMLStreamException {
        Config config = context.config();
        RuleSet rules = context.rules();
        List<RuleTest> tests = chosen(read(config, rules), config.rules());
        requireSourceRead(rules, tests);
        List<TestResult> outcomes;
        try (TestRunner runner = new TestRunner(config, rules, source)) {
            outcomes = tests.parallelStream().map(runner::run).toList();
        }
        List<Result> results =
                outcomes.stream().map(outcome -> result(context, outcome)).toList();
        if (context.json()) {
            context.terminal().printJson(results);
        } else {
            print(context.terminal(), results);
        }
        if (junit != null) {
            JUnitXml.write(junit, results);
        }
        return Exit.of(
                outcomes.stream().anyMatch(TestResult::unjudged),
                !results.stream().allMatch(Result::passed));
    }

    private static List<RuleTest> read(Config config, RuleSet rules) {
        Set<Problem> problems = new LinkedHashSet<>();
        List<RuleTest> tests = new ArrayList<>();
        RuleFiles.scan(config.rules())
                .tests()
                .forEach((file, text) -> tests.addAll(TestFile.read(file, text, config, rules, problems)));
        if (!problems.isEmpty()) {
            throw new ProblemsException(Problem.inOrder(problems.stream()
                    .map(found -> Problem.error(
                            Context.shown(config.rules().resolve(found.file())),
                            found.line(),
                            found.column(),
                            found.cause()))
                    .toList()));
        }
        if (tests.isEmpty()) {
            throw CommandException.badUsage("there is no *.test.yaml in " + Context.shown(config.rules()));
        }
        return tests;
    }

    private List<RuleTest> chosen(List<RuleTest> tests, Path folder) {
        for (String name : names) {
            if (tests.stream().noneMatch(test -> isMeant(name, test, folder))) {
                throw CommandException.badUsage("no test is of a monitor or in a file called " + name);
            }
        }
        return tests.stream()
                .filter(test -> names.isEmpty() || names.stream().anyMatch(name -> isMeant(name, test, folder)))
                .toList();
    }

    /** Otherwise the tests would pass on DuckDB, and seem to have passed on the source. */
    private void requireSourceRead(RuleSet rules, List<RuleTest> tests) {
        Set<String> tested =
                tests.stream().flatMap(test -> test.monitors().stream()).collect(Collectors.toSet());
        List<String> read = Subset.each(Subset.of(rules, tested::contains), Monitor::source, Family::source)
                .distinct()
                .toList();
        if (source != null && !read.contains(source)) {
            throw CommandException.badUsage(
                    "no monitor of these tests reads " + source + "; they read " + String.join(", ", read));
        }
    }

    private static boolean isMeant(String name, RuleTest test, Path folder) {
        Path file = folder.resolve(test.place().file()).toAbsolutePath().normalize();
        return test.monitors().stream().anyMatch(monitor -> Globs.matches(name, monitor))
                || file.endsWith(Path.of(name).normalize());
    }

    private static Result result(Context context, TestResult outcome) {
        RuleTest test = outcome.test();
        return new Result(
                test.name(),
                Context.shown(context.config().rules().resolve(test.place().file())),
                test.place().line(),
                outcome.passed() ? "passed" : outcome.unjudged() ? "error" : "failed",
                outcome.differences().stream().map(context::scrub).toList());
    }

    /** Failures come last, where a terminal leaves them in view. */
    private static void print(Terminal terminal, List<Result> results) {
        results.stream().filter(Result::passed).forEach(result -> terminal.print("ok    " + result.name()));
        List<Result> failed =
                results.stream().filter(result -> !result.passed()).toList();
        for (Result result : failed) {
            terminal.print("FAIL  " + result.name() + " (" + result.file() + ":" + result.line() + ")");
            result.differences().forEach(line -> terminal.print("      " + line));
        }
        terminal.note(Words.plainCount(results.size(), "test") + ": " + (results.size() - failed.size()) + " passed, "
                + failed.size() + " failed");
    }
}
