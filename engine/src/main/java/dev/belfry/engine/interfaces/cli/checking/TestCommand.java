package dev.belfry.engine.interfaces.cli.checking;

import dev.belfry.engine.alerting.replay.Subset;
import dev.belfry.engine.alerting.replay.ruletest.RuleTest;
import dev.belfry.engine.alerting.replay.ruletest.TestFiles;
import dev.belfry.engine.alerting.replay.ruletest.TestResult;
import dev.belfry.engine.alerting.replay.ruletest.TestRunner;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Selection;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Family;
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
import java.util.function.Predicate;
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

    @Parameters(paramLabel = "NAME", description = "Test files, or monitors by name, glob or rule file. Default: all.")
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
        RuleSet rules = context.rulesInFiles();
        List<RuleTest> tests = chosen(context, rules, read(config, rules));
        requireSourceRead(tests);
        List<TestResult> outcomes;
        try (TestRunner runner = new TestRunner(config, source)) {
            outcomes = tests.parallelStream().map(runner::run).toList();
        }
        List<Result> results =
                outcomes.stream().map(outcome -> result(context, outcome)).toList();
        context.show(results, terminal -> print(terminal, results));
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
        TestFiles files = new TestFiles(config, rules);
        RuleFiles.scan(config.rules()).tests().forEach((file, text) -> tests.addAll(files.read(file, text, problems)));
        if (!problems.isEmpty()) {
            throw new ProblemsException(Context.shown(config.rules(), Problem.inOrder(problems)));
        }
        if (tests.isEmpty()) {
            throw CommandException.badUsage("there is no *.test.yaml in " + Context.shown(config.rules()));
        }
        return tests;
    }

    private List<RuleTest> chosen(Context context, RuleSet rules, List<RuleTest> tests) {
        Predicate<RuleTest> meant = test -> names.isEmpty();
        for (String name : names) {
            Predicate<RuleTest> inFile =
                    test -> Selection.isFile(context, name, test.place().file());
            Predicate<RuleTest> named = tests.stream().anyMatch(inFile)
                    ? inFile
                    : isOfAny(Selection.monitors(context, rules, List.of(name)));
            if (tests.stream().noneMatch(named)) {
                throw CommandException.badUsage(name + " has no test");
            }
            meant = meant.or(named);
        }
        return tests.stream().filter(meant).toList();
    }

    private static Predicate<RuleTest> isOfAny(RuleSet rules) {
        Set<String> names = Subset.names(rules);
        return test -> test.monitors().keySet().stream().anyMatch(names::contains);
    }

    /** Otherwise the tests would pass on DuckDB, and seem to have passed on the source. */
    private void requireSourceRead(List<RuleTest> tests) {
        List<String> read = tests.stream()
                .flatMap(test -> test.monitors().values().stream())
                .flatMap(copies -> Subset.each(copies, Monitor::source, Family::source))
                .distinct()
                .toList();
        if (source != null && !read.contains(source)) {
            throw CommandException.badUsage(
                    "no monitor of these tests reads " + source + "; they read " + String.join(", ", read));
        }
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

    /** Failures come last, so that they stay on the screen. */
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
