package dev.belfry.engine.interfaces.cli;

import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.GlobalOptions;
import dev.belfry.engine.interfaces.cli.frame.Logging;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.interfaces.cli.frame.Times;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. Everything from outside comes in through the constructor, so tests run it in their own JVM. */
public final class Belfry {
    private final Terminal terminal;
    private final Map<String, String> environment;
    private final InstantSource clock;

    Belfry(Terminal terminal, Map<String, String> environment, InstantSource clock) {
        this.terminal = terminal;
        this.environment = environment;
        this.clock = clock;
    }

    public static void main(String[] args) {
        var terminal = new Terminal(utf8(FileDescriptor.out), utf8(FileDescriptor.err), Belfry::typedLine);
        Exit exit = new Belfry(terminal, System.getenv(), InstantSource.system()).run(args);
        System.exit(exit.code());
    }

    Exit run(String... args) {
        GlobalOptions options = new GlobalOptions(environment);
        Context context = new Context(options, terminal, environment, clock);
        CommandLine line = Commands.line(options, List.of(args)::contains)
                .registerConverter(Instant.class, text -> Times.instant(text, context.now()))
                .setOut(terminal.out())
                .setErr(terminal.err());
        try {
            ParseResult parsed = line.parseArgs(args);
            return CommandLine.printHelpIfRequested(parsed) ? Exit.FINE : run(chosen(parsed), options, context);
        } catch (ParameterException e) {
            terminal.note("belfry: " + inPlainWords(e));
            UnmatchedArgumentException.printSuggestions(e, terminal.err());
            terminal.note("See `" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
            return Exit.BAD_USAGE;
        } finally {
            terminal.out().flush();
            terminal.err().flush();
        }
    }

    private Exit run(CommandSpec chosen, GlobalOptions options, Context context) {
        if (!(chosen.userObject() instanceof Subcommand command)) {
            chosen.commandLine().usage(terminal.err());
            return Exit.BAD_USAGE;
        }
        try (context) {
            Logging.start(options.logFormat(), options.logLevel(), context::scrub, terminal.err());
            return command.run(context);
        } catch (Exception | LinkageError | VirtualMachineError e) {
            Failure failure = Failure.of(e);
            context.scrub(failure.message()).lines().forEach(terminal::note);
            return failure.exit();
        }
    }

    /** Picocli calls a word that it cannot place an "unmatched argument at index N". */
    private static String inPlainWords(ParameterException mistake) {
        if (!(mistake instanceof UnmatchedArgumentException unmatched)
                || unmatched.isUnknownOption()
                || unmatched.getUnmatched().isEmpty()) {
            return String.valueOf(mistake.getMessage());
        }
        String word = "\"" + unmatched.getUnmatched().get(0) + "\"";
        Set<String> commands = mistake.getCommandLine().getSubcommands().keySet();
        return commands.isEmpty()
                ? "too many arguments, from " + word + " on; put quotes around a value that holds a space or a *"
                : word + " is not a command"
                        + (commands.size() < 5 ? "; choose from " + String.join(", ", commands) : "");
    }

    private static CommandSpec chosen(ParseResult parsed) {
        return parsed.hasSubcommand() ? chosen(parsed.subcommand()) : parsed.commandSpec();
    }

    private static String typedLine() {
        var typed = new Scanner(System.in, StandardCharsets.UTF_8);
        return typed.hasNextLine() ? typed.nextLine() : "";
    }

    private static PrintWriter utf8(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), false, StandardCharsets.UTF_8);
    }
}
