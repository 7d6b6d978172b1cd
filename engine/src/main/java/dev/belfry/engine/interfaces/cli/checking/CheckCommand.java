package dev.belfry.engine.interfaces.cli.checking;

import dev.belfry.engine.alerting.replay.Subset;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.model.RowPath;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.Loaded;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

public final class CheckCommand implements Subcommand {
    enum Format {
        TEXT,
        GITHUB
    }

    record Shown(String file, int line, int column, Problem.Level level, String cause) {}

    @Option(
            names = "--connect",
            description =
                    "Also log in to each source, read the rule tables, run each monitor and report once, and test their needs.")
    boolean connect;

    @Option(names = "--format", paramLabel = "text|github", description = "github: annotations for a pull request.")
    Format format = Format.TEXT;

    @Override
    public Exit run(Context context) {
        Loaded loaded = load(context);
        List<Problem> problems = new ArrayList<>(loaded.problems());
        Exit exit = loaded.errorsInFiles().isEmpty() ? Exit.FINE : Exit.BAD_USAGE;
        if (connect && exit == Exit.FINE) {
            List<Problem> refused = Connectivity.problems(context, loaded.rules());
            problems.addAll(refused);
            exit = Exit.of(!refused.isEmpty() || !loaded.errors().isEmpty(), false);
        }
        print(context, problems);
        context.terminal().note(total(loaded.rules(), problems));
        return exit;
    }

    /** The mistakes in a configuration are listed like those in rules. The rules cannot be read without it. */
    private Loaded load(Context context) {
        try {
            return context.load(context.config().rules(), connect);
        } catch (ProblemsException e) {
            return new Loaded(RuleSet.EMPTY, e.problems(), Map.of());
        }
    }

    private void print(Context context, List<Problem> problems) {
        List<Shown> shown = Lists.mapped(
                problems,
                one -> new Shown(one.file(), one.line(), one.column(), one.level(), context.scrub(one.cause())));
        context.show(shown, terminal -> {
            for (Problem problem : problems) {
                terminal.print(
                        format == Format.GITHUB ? annotation(context, problem) : context.scrub(problem.toString()));
            }
        });
    }

    private static String annotation(Context context, Problem problem) {
        if (RowPath.isRow(problem.file())) {
            return "::" + Text.lowerCase(problem.level()) + "::" + escaped(context.scrub(problem.toString()));
        }
        String file = escaped(Context.shown(Path.of(problem.file())))
                .replace(":", "%3A")
                .replace(",", "%2C");
        return "::" + Text.lowerCase(problem.level()) + " file=" + file + ",line=" + problem.line() + ",col="
                + problem.column() + "::" + escaped(context.scrub(problem.cause()));
    }

    private static String escaped(String text) {
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A");
    }

    private static String total(RuleSet rules, List<Problem> problems) {
        long errors = problems.stream().filter(Problem::isError).count();
        String warnings = problems.size() > errors ? ", " + Words.plainCount(problems.size() - errors, "warning") : "";
        if (errors > 0) {
            return Words.plainCount(errors, "error") + warnings;
        }
        int monitors = Subset.names(rules).size();
        String reports = rules.reports().isEmpty()
                ? ""
                : ", " + Words.plainCount(rules.reports().size(), "report");
        return "OK: " + Words.plainCount(monitors, "monitor") + reports + warnings;
    }
}
