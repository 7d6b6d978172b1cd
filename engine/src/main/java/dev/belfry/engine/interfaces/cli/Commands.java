package dev.belfry.engine.interfaces.cli;

import dev.belfry.engine.interfaces.cli.checking.CheckCommand;
import dev.belfry.engine.interfaces.cli.checking.EvalCommand;
import dev.belfry.engine.interfaces.cli.checking.TestCommand;
import dev.belfry.engine.interfaces.cli.client.LoginCommand;
import dev.belfry.engine.interfaces.cli.client.LogoutCommand;
import dev.belfry.engine.interfaces.cli.frame.GlobalOptions;
import dev.belfry.engine.interfaces.cli.frame.Times;
import dev.belfry.engine.interfaces.cli.generating.ImportCommand;
import dev.belfry.engine.interfaces.cli.generating.InitCommand;
import dev.belfry.engine.interfaces.cli.generating.PacksCommand;
import dev.belfry.engine.interfaces.cli.generating.SchemaCommand;
import dev.belfry.engine.interfaces.cli.generating.SuggestCommand;
import dev.belfry.engine.interfaces.cli.oncall.AckCommand;
import dev.belfry.engine.interfaces.cli.oncall.ConsoleCommand;
import dev.belfry.engine.interfaces.cli.oncall.DeliveriesCommand;
import dev.belfry.engine.interfaces.cli.oncall.ForgetCommand;
import dev.belfry.engine.interfaces.cli.oncall.MarkCommand;
import dev.belfry.engine.interfaces.cli.oncall.SilenceCommand;
import dev.belfry.engine.interfaces.cli.oncall.StatusCommand;
import dev.belfry.engine.interfaces.cli.oncall.WhyCommand;
import dev.belfry.engine.interfaces.cli.operating.DemoCommand;
import dev.belfry.engine.interfaces.cli.operating.NotifyCommand;
import dev.belfry.engine.interfaces.cli.operating.RunCommand;
import dev.belfry.engine.interfaces.cli.operating.StateCommand;
import dev.belfry.engine.interfaces.cli.replaying.BacktestCommand;
import dev.belfry.engine.interfaces.cli.replaying.TuneCommand;
import dev.belfry.engine.interfaces.cli.reporting.AuditCommand;
import dev.belfry.engine.interfaces.cli.reporting.CostCommand;
import dev.belfry.engine.interfaces.cli.reporting.CoverageCommand;
import dev.belfry.engine.interfaces.cli.reporting.LineageCommand;
import dev.belfry.engine.interfaces.cli.reporting.PlanCommand;
import dev.belfry.engine.interfaces.cli.reporting.ReportCommand;
import dev.belfry.engine.interfaces.cli.reporting.ReviewCommand;
import dev.belfry.engine.interfaces.cli.reporting.SloCommand;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Every command, in the order of the help. */
final class Commands {
    private record Listing(String name, String description, Supplier<Object> command) {}

    private record Group(String heading, List<Listing> commands) {
        Group(String heading, Listing... commands) {
            this(heading, List.of(commands));
        }
    }

    // Lambdas, because a constructor reference would load every command's class at each start.
    private static final List<Group> GROUPS = List.of(
            new Group(
                    "Get started",
                    new Listing("demo", "Watch alerts fire and resolve on generated data.", () -> new DemoCommand()),
                    new Listing("init", "Write a configuration and rules to start from.", () -> new InitCommand()),
                    new Listing("suggest", "Print monitors that suit a table's history.", () -> new SuggestCommand()),
                    new Listing("import", "Print a dbt project's tests as monitors.", () -> new ImportCommand()),
                    new Listing("packs", "List the built-in monitors, or print one.", () -> new PacksCommand())),
            new Group(
                    "Try rules, without telling anyone",
                    new Listing("check", "Validate the configuration and the rules.", () -> new CheckCommand()),
                    new Listing("eval", "Evaluate monitors once.", () -> new EvalCommand()),
                    new Listing("test", "Run the rule tests.", () -> new TestCommand()),
                    new Listing("backtest", "Show who would have been paged.", () -> new BacktestCommand()),
                    new Listing("tune", "Find the change that makes a monitor quietest.", () -> new TuneCommand()),
                    new Listing("plan", "Show the SQL that will run, and what it costs.", () -> new PlanCommand())),
            new Group(
                    "Answer a page",
                    new Listing("status", "Show what is firing, and what is broken.", () -> new StatusCommand()),
                    new Listing("why", "Explain why someone was, or was not, told.", () -> new WhyCommand()),
                    new Listing("ack", "Acknowledge alerts.", () -> new AckCommand()),
                    new Listing("silence", "Add, end or list silences.", () -> new SilenceCommand()),
                    new Listing("mark", "Mark an alert as real, or as a false alarm.", () -> new MarkCommand()),
                    new Listing("forget", "Close the alert of a retired key.", () -> new ForgetCommand()),
                    new Listing("deliveries", "List or retry notifications.", () -> new DeliveriesCommand()),
                    new Listing("console", "Print a link that logs in to the console.", () -> new ConsoleCommand()),
                    new Listing("login", "Sign in to a shared Belfry.", () -> new LoginCommand()),
                    new Listing("logout", "End that login.", () -> new LogoutCommand())),
            new Group(
                    "Report",
                    new Listing("coverage", "List each table, and what watches it.", () -> new CoverageCommand()),
                    new Listing("lineage", "Show what is upstream and downstream.", () -> new LineageCommand()),
                    new Listing("review", "Show who was paged, by what, and when.", () -> new ReviewCommand()),
                    new Listing("audit", "List who did what, and the changes of rules.", () -> new AuditCommand()),
                    new Listing("slo", "Show how a freshness objective was kept.", () -> new SloCommand()),
                    new Listing("cost", "Show who keeps a warehouse awake.", () -> new CostCommand()),
                    new Listing("report", "Print a report without sending it.", () -> new ReportCommand())),
            new Group(
                    "Operate",
                    new Listing("run", "Run the daemon.", () -> new RunCommand()),
                    new Listing("notify", "Send a real test page, and resolve it.", () -> new NotifyCommand()),
                    new Listing("state", "Back up the state, or move it to PostgreSQL.", () -> new StateCommand())),
            new Group(
                    "Get help",
                    new Listing("schema", "Print a JSON Schema for your editor.", () -> new SchemaCommand()),
                    new Listing("completion", "Print completion for bash or zsh.", () -> new CompletionCommand()),
                    new Listing("help", "Show the options of a command.", () -> new HelpCommand())));

    private Commands() {}

    /** Only the commands that are {@code wanted} get their options, since reading them all would slow every start. */
    static CommandLine line(GlobalOptions options, Predicate<String> wanted) {
        CommandSpec root =
                CommandSpec.forAnnotatedObject(options).name("belfry").version("belfry " + version());
        root.usageMessage()
                .description("Watches data pipelines and tells the right people when they break.")
                .synopsisSubcommandLabel("COMMAND")
                .commandListHeading("")
                .abbreviateSynopsis(true)
                .footer(
                        "",
                        "A TIME is written 2024-03-01T10:00:00Z, 2024-03-01, or -2h for two hours ago.",
                        "To reach a daemon on another machine, run `belfry login`, or set BELFRY_URL and BELFRY_TOKEN.");
        for (Listing listing :
                GROUPS.stream().flatMap(group -> group.commands().stream()).toList()) {
            CommandSpec command = wanted.test(listing.name())
                    ? CommandSpec.forAnnotatedObjectLenient(listing.command().get())
                    : CommandSpec.create();
            command.usageMessage()
                    .description(listing.description())
                    .sortOptions(false)
                    .abbreviateSynopsis(true);
            root.addSubcommand(listing.name(), command);
        }
        root.usageMessage().sectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, help -> listInGroups());
        return new CommandLine(root)
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(26)
                .registerConverter(LocalDate.class, Times::day)
                .registerConverter(Duration.class, Times::duration);
    }

    private static String listInGroups() {
        var text = new StringBuilder();
        for (Group group : GROUPS) {
            text.append('\n').append(group.heading()).append(":\n");
            group.commands().forEach(one -> text.append("  %-12s%s\n".formatted(one.name(), one.description())));
        }
        return text.toString();
    }

    private static String version() {
        return Objects.requireNonNullElse(Commands.class.getPackage().getImplementationVersion(), "(not packaged)");
    }
}
