package dev.belfry.engine.interfaces.cli.frame;

import java.util.function.Supplier;

/** Ends a command with a message for the person who typed it. */
public final class CommandException extends RuntimeException {
    private final Exit exit;

    private CommandException(Exit exit, String message) {
        super(message);
        this.exit = exit;
    }

    public static CommandException badUsage(String message) {
        return new CommandException(Exit.BAD_USAGE, message);
    }

    public static CommandException failed(String message) {
        return new CommandException(Exit.FAILED, message);
    }

    /** For work that refuses what was typed with an IllegalArgumentException. */
    public static <T> T orBadUsage(Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException e) {
            throw badUsage(String.valueOf(e.getMessage()));
        }
    }

    public Exit exit() {
        return exit;
    }
}
