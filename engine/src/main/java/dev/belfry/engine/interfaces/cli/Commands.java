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

/** Every command, in the order of the help. */
final class Commands {
    private record Listing(String name, String description, Supplier<Object> command) {}

    private static final List<Listing> ALL = List.of(
            new Listing(
                    "demo",
                    "Watch alerts fire and resolve on generated pipeline logs. Needs no set-up.",
                    () -> new DemoCommand()),
            new Listing(
                    "init", "Write a configuration, a rule and a sample log to start from.", () -> new InitCommand()),
            new Listing(
                    "suggest", "Print monitors for a table, with limits from its history.", () -> new SuggestCommand()),
            new Listing("import", "Print a dbt project's tests as monitors.", () -> new ImportCommand()),
            new Listing("packs", "List the built-in monitors, or print one.", () -> new PacksCommand()),
            new Listing("check", "Validate the configuration and the rules.", () -> new CheckCommand()),
            new Listing("eval", "Evaluate monitors once. Stores nothing and sends nothing.", () -> new EvalCommand()),
            new Listing(
                    "test",
                    "Run the rule tests: rows and a clock in; who is told, and when, out.",
                    () -> new TestCommand()),
            new Listing("backtest", "Replay history, and show who would have been paged.", () -> new BacktestCommand()),
            new Listing("tune", "Find the change that would have made a monitor quietest.", () -> new TuneCommand()),
            new Listing(
                    "plan",
                    "Show the SQL that will run, how often, and what it costs on Snowflake.",
                    () -> new PlanCommand()),
            new Listing("run", "Run the daemon.", () -> new RunCommand()),
            new Listing("status", "Show what is firing, and what is broken.", () -> new StatusCommand()),
            new Listing("why", "Tell why someone was, or was not, told.", () -> new WhyCommand()),
            new Listing(
                    "lineage", "Show what a table is built on, and what is built on it.", () -> new LineageCommand()),
            new Listing(
                    "coverage", "List each table, with what watches it and what cannot.", () -> new CoverageCommand()),
            new Listing("ack", "Acknowledge alerts.", () -> new AckCommand()),
            new Listing("forget", "Close the alert of a retired key.", () -> new ForgetCommand()),
            new Listing("mark", "Mark an alert as real, or as a false alarm.", () -> new MarkCommand()),
            new Listing("silence", "Add, end or list silences.", () -> new SilenceCommand()),
            new Listing("deliveries", "List notifications, and retry rejected ones.", () -> new DeliveriesCommand()),
            new Listing(
                    "audit",
                    "List who acknowledged, silenced or retried what, and the changes of rules.",
                    () -> new AuditCommand()),
            new Listing("login", "Sign in to a shared Belfry, so that commands act as you.", () -> new LoginCommand()),
            new Listing("logout", "End that login.", () -> new LogoutCommand()),
            new Listing("console", "Print a link that logs in to the console.", () -> new ConsoleCommand()),
            new Listing(
                    "notify",
                    "Send a test notification, and resolve it. A pager really rings.",
                    () -> new NotifyCommand()),
            new Listing("review", "Show who was paged, by what, and at what hours.", () -> new ReviewCommand()),
            new Listing("slo", "Show how a freshness objective was kept, by key and day.", () -> new SloCommand()),
            new Listing("cost", "Show who keeps a warehouse awake.", () -> new CostCommand()),
            new Listing("report", "Print a report without sending it.", () -> new ReportCommand()),
            new Listing("state", "Back up the state, or move it to PostgreSQL.", () -> new StateCommand()),
            new Listing("schema", "Print a JSON Schema, for completion in an editor.", () -> new SchemaCommand()),
            new Listing("completion", "Print a completion script for bash or zsh.", () -> new CompletionCommand()),
            new Listing("help", "Show the options of a command.", () -> new HelpCommand()));

    private Commands() {}

    /** Only the commands that are {@code wanted} get their options, since reading them all would slow every start. */
    static CommandLine line(GlobalOptions options, Predicate<String> wanted) {
        CommandSpec root =
                CommandSpec.forAnnotatedObject(options).name("belfry").version("belfry " + version());
        root.usageMessage()
                .description("Watches data pipelines and tells the right people when they break.")
                .synopsisSubcommandLabel("COMMAND")
                .footer(
                        "",
                        "A TIME is written 2024-03-01T10:00:00Z, 2024-03-01, or -2h for two hours ago.",
                        "To reach a daemon on another machine, run `belfry login`, or set BELFRY_URL and BELFRY_TOKEN.");
        for (Listing listing : ALL) {
            CommandSpec command = wanted.test(listing.name())
                    ? CommandSpec.forAnnotatedObjectLenient(listing.command().get())
                    : CommandSpec.create();
            command.usageMessage().description(listing.description()).sortOptions(false);
            root.addSubcommand(listing.name(), command);
        }
        return new CommandLine(root)
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(26)
                .registerConverter(LocalDate.class, Times::day)
                .registerConverter(Duration.class, Times::duration);
    }

    private static String version() {
        return Objects.requireNonNullElse(Commands.class.getPackage().getImplementationVersion(), "(not packaged)");
    }
}
